// The hand-written mappings of the samples' types, which the JSON peers share.
// They are all inlined.
#ifndef REFL_BENCH_MAPPINGS_HPP
#define REFL_BENCH_MAPPINGS_HPP

#include "../samples.h"

#include <string_view>
#include <type_traits>

// members(f, v) calls f.always(key, member), f.unless(key, member, default), f.flagged(key, member,
// flag) or f.ranged(key, member, low, high) for each member, in the order of the file.
#define MAPPING(Type, optional, ...)                                                        \
    template <> inline constexpr bool has_optional<Type> = optional;                        \
    template <typename F> inline __attribute__((always_inline)) void members(F &f, Type &v) \
    {                                                                                       \
        __VA_ARGS__                                                                         \
    }
#define M(name) f.always(#name, v.name);
#define UNLESS(name, value) f.unless(#name, v.name, decltype(v.name)(value));
#define FLAGGED(name) f.flagged(#name, v.name, v.has_##name);
#define RANGED(name, low, high) f.ranged(#name, v.name, low, high);

template <typename T> inline constexpr bool has_optional = false;

template <typename T, typename = void> inline constexpr bool is_vector = false;
template <typename T> inline constexpr bool is_vector<T, std::void_t<decltype(T::capacity)>> = true;

inline constexpr std::string_view element_names[] = ELEMENT_NAMES;

// clang-format off
MAPPING(Summary, false, M(id) M(health) M(score))
MAPPING(Roster, false, M(actors))
MAPPING(Article, false, M(title) M(author) M(url) M(body))
MAPPING(Message, false, M(sequence) M(method) M(sent_at) M(x) M(y) M(urgent))
MAPPING(Spell, false, M(school) M(strong_against) M(weak_against))
MAPPING(Update, true, M(id) UNLESS(nickname, nullptr) FLAGGED(rating) UNLESS(gold, 0)
    UNLESS(lives, 3) UNLESS(banned, false))
MAPPING(Reading, false, RANGED(percent, 0, 100) RANGED(port, 1, 65535) RANGED(latitude, -90, 90))
MAPPING(Policy, false, M(maximum_concurrent_connections_per_upstream_host)
    M(idle_connection_timeout_in_milliseconds) M(retry_on_connection_failure))

MAPPING(TweetUrl, false, M(url) M(expanded_url) M(display_url) M(indices))
MAPPING(TweetLinks, false, M(urls))
MAPPING(TweetTag, false, M(text) M(indices))
MAPPING(TweetMention, false, M(screen_name) M(name) M(id) M(id_str) M(indices))
MAPPING(TweetSize, false, M(w) M(h) M(resize))
MAPPING(TweetSizes, true, f.any_order("medium", v.medium, "small", v.small_size, "thumb", v.thumb,
    "large", v.large);)
MAPPING(TweetMedium, true, M(id) M(id_str) M(indices) M(media_url) M(media_url_https) M(url)
    M(display_url) M(expanded_url) M(type) M(sizes) UNLESS(source_status_id, 0)
    UNLESS(source_status_id_str, nullptr))
MAPPING(TweetEntities, true, M(hashtags) M(symbols) M(urls) M(user_mentions)
    f.unless("media", v.media, TweetMedia{});)
MAPPING(TweetUserEntities, true, UNLESS(url, nullptr) M(description))
MAPPING(TweetUser, true, M(id) M(id_str) M(name) M(screen_name) M(location) M(description) M(url)
    M(entities) f.always("protected", v.is_protected); M(followers_count) M(friends_count)
    M(listed_count) M(created_at) M(favourites_count) M(utc_offset) M(time_zone) M(geo_enabled)
    M(verified) M(statuses_count) M(lang) M(contributors_enabled) M(is_translator)
    M(is_translation_enabled) M(profile_background_color) M(profile_background_image_url)
    M(profile_background_image_url_https) M(profile_background_tile) M(profile_image_url)
    M(profile_image_url_https) UNLESS(profile_banner_url, nullptr) M(profile_link_color)
    M(profile_sidebar_border_color) M(profile_sidebar_fill_color) M(profile_text_color)
    M(profile_use_background_image) M(default_profile) M(default_profile_image) M(following)
    M(follow_request_sent) M(notifications))
MAPPING(TweetMetadata, false, M(result_type) M(iso_language_code))
MAPPING(Tweet, true, M(metadata) M(created_at) M(id) M(id_str) M(text) M(source) M(truncated)
    M(in_reply_to_status_id) M(in_reply_to_status_id_str) M(in_reply_to_user_id)
    M(in_reply_to_user_id_str) M(in_reply_to_screen_name) M(user) M(geo) M(coordinates) M(place)
    M(contributors) UNLESS(retweeted_status, nullptr) M(retweet_count) M(favorite_count) M(entities)
    M(favorited) M(retweeted) FLAGGED(possibly_sensitive) M(lang))
MAPPING(TweetSearch, false, M(completed_in) M(max_id) M(max_id_str) M(next_results) M(query)
    M(refresh_url) M(count) M(since_id) M(since_id_str))
MAPPING(Twitter, false, M(statuses) M(search_metadata))

MAPPING(CitmEvent, false, M(description) M(id) M(logo) M(name) M(subTopicIds) M(subjectCode)
    M(subtitle) M(topicIds))
MAPPING(CitmPrice, false, M(amount) M(audienceSubCategoryId) M(seatCategoryId))
MAPPING(CitmArea, false, M(areaId) M(blockIds))
MAPPING(CitmSeatCategory, false, M(areas) M(seatCategoryId))
MAPPING(CitmPerformance, false, M(eventId) M(id) M(logo) M(name) M(prices) M(seatCategories)
    M(seatMapImage) M(start) M(venueCode))
MAPPING(CitmCatalog, false, M(areaNames) M(audienceSubCategoryNames) M(blockNames) M(events)
    M(performances) M(seatCategoryNames) M(subTopicNames) M(subjectNames) M(topicNames)
    M(topicSubTopics) M(venueNames))

MAPPING(CanadaGeometry, false, M(type) M(coordinates))
MAPPING(CanadaProperties, false, M(name))
MAPPING(CanadaFeature, false, M(type) M(properties) M(geometry))
MAPPING(Canada, false, M(type) M(features))
// clang-format on

#undef M

#endif
