/// Types that hold all of the three usual JSON benchmark files, for tests and benchmarks: Twitter,
/// CitmCatalog and Canada. Members are in the order of the files' keys.
#ifndef REFL_TESTS_DOCUMENTS_H
#define REFL_TESTS_DOCUMENTS_H

#include <refl/refl.h>

#define DOCUMENT_TEXT(name) REFL_PROPERTY(char *, name, REFL_OWNED)

/// Being required, it is written even when it is null.
#define DOCUMENT_NULLABLE(T, name) REFL_PROPERTY(T, name, REFL_OWNED, REFL_REQUIRED)

// clang-format off

/* ---- twitter.json ---- */

REFL_STRUCT(TweetUrl,
    DOCUMENT_TEXT(url);
    DOCUMENT_TEXT(expanded_url);
    DOCUMENT_TEXT(display_url);
    REFL_PROPERTY(int[2], indices);
);
REFL_VECTOR(TweetUrls, TweetUrl);
REFL_STRUCT(TweetLinks,
    REFL_PROPERTY(TweetUrls, urls);
);

REFL_STRUCT(TweetTag,
    DOCUMENT_TEXT(text);
    REFL_PROPERTY(int[2], indices);
);
REFL_VECTOR(TweetTags, TweetTag);

REFL_STRUCT(TweetMention,
    DOCUMENT_TEXT(screen_name);
    DOCUMENT_TEXT(name);
    REFL_PROPERTY(int64_t, id);
    DOCUMENT_TEXT(id_str);
    REFL_PROPERTY(int[2], indices);
);
REFL_VECTOR(TweetMentions, TweetMention);

REFL_STRUCT(TweetSize,
    REFL_PROPERTY(int, w);
    REFL_PROPERTY(int, h);
    DOCUMENT_TEXT(resize);
);
REFL_STRUCT(TweetSizes,
    REFL_PROPERTY(TweetSize, medium);
    REFL_PROPERTY(TweetSize, small_size, REFL_KEY("small")); // `small` is a macro on Windows
    REFL_PROPERTY(TweetSize, thumb);
    REFL_PROPERTY(TweetSize, large);
);
REFL_STRUCT(TweetMedium,
    REFL_PROPERTY(int64_t, id);
    DOCUMENT_TEXT(id_str);
    REFL_PROPERTY(int[2], indices);
    DOCUMENT_TEXT(media_url);
    DOCUMENT_TEXT(media_url_https);
    DOCUMENT_TEXT(url);
    DOCUMENT_TEXT(display_url);
    DOCUMENT_TEXT(expanded_url);
    DOCUMENT_TEXT(type);
    REFL_PROPERTY(TweetSizes, sizes);
    REFL_PROPERTY(int64_t, source_status_id, REFL_OMIT_DEFAULT);
    DOCUMENT_TEXT(source_status_id_str);
);
REFL_VECTOR(TweetMedia, TweetMedium);

REFL_STRUCT(TweetEntities,
    REFL_PROPERTY(TweetTags, hashtags);
    REFL_PROPERTY(TweetTags, symbols);
    REFL_PROPERTY(TweetUrls, urls);
    REFL_PROPERTY(TweetMentions, user_mentions);
    REFL_PROPERTY(TweetMedia, media, REFL_OMIT_DEFAULT);
);

REFL_STRUCT(TweetUserEntities,
    REFL_PROPERTY(TweetLinks *, url, REFL_OWNED);
    REFL_PROPERTY(TweetLinks, description);
);
REFL_STRUCT(TweetUser,
    REFL_PROPERTY(int64_t, id);
    DOCUMENT_TEXT(id_str);
    DOCUMENT_TEXT(name);
    DOCUMENT_TEXT(screen_name);
    DOCUMENT_TEXT(location);
    DOCUMENT_TEXT(description);
    DOCUMENT_NULLABLE(char *, url);
    REFL_PROPERTY(TweetUserEntities, entities);
    REFL_PROPERTY(bool, is_protected, REFL_KEY("protected"));
    REFL_PROPERTY(int, followers_count);
    REFL_PROPERTY(int, friends_count);
    REFL_PROPERTY(int, listed_count);
    DOCUMENT_TEXT(created_at);
    REFL_PROPERTY(int, favourites_count);
    DOCUMENT_NULLABLE(int *, utc_offset);
    DOCUMENT_NULLABLE(char *, time_zone);
    REFL_PROPERTY(bool, geo_enabled);
    REFL_PROPERTY(bool, verified);
    REFL_PROPERTY(int, statuses_count);
    DOCUMENT_TEXT(lang);
    REFL_PROPERTY(bool, contributors_enabled);
    REFL_PROPERTY(bool, is_translator);
    REFL_PROPERTY(bool, is_translation_enabled);
    DOCUMENT_TEXT(profile_background_color);
    DOCUMENT_TEXT(profile_background_image_url);
    DOCUMENT_TEXT(profile_background_image_url_https);
    REFL_PROPERTY(bool, profile_background_tile);
    DOCUMENT_TEXT(profile_image_url);
    DOCUMENT_TEXT(profile_image_url_https);
    DOCUMENT_TEXT(profile_banner_url);
    DOCUMENT_TEXT(profile_link_color);
    DOCUMENT_TEXT(profile_sidebar_border_color);
    DOCUMENT_TEXT(profile_sidebar_fill_color);
    DOCUMENT_TEXT(profile_text_color);
    REFL_PROPERTY(bool, profile_use_background_image);
    REFL_PROPERTY(bool, default_profile);
    REFL_PROPERTY(bool, default_profile_image);
    REFL_PROPERTY(bool, following);
    REFL_PROPERTY(bool, follow_request_sent);
    REFL_PROPERTY(bool, notifications);
);

REFL_STRUCT(TweetMetadata,
    DOCUMENT_TEXT(result_type);
    DOCUMENT_TEXT(iso_language_code);
);
REFL_STRUCT(Tweet,
    REFL_PROPERTY(TweetMetadata, metadata);
    DOCUMENT_TEXT(created_at);
    REFL_PROPERTY(int64_t, id);
    DOCUMENT_TEXT(id_str);
    DOCUMENT_TEXT(text);
    DOCUMENT_TEXT(source);
    REFL_PROPERTY(bool, truncated);
    DOCUMENT_NULLABLE(int64_t *, in_reply_to_status_id);
    DOCUMENT_NULLABLE(char *, in_reply_to_status_id_str);
    DOCUMENT_NULLABLE(int64_t *, in_reply_to_user_id);
    DOCUMENT_NULLABLE(char *, in_reply_to_user_id_str);
    DOCUMENT_NULLABLE(char *, in_reply_to_screen_name);
    REFL_PROPERTY(TweetUser, user);
    REFL_PROPERTY(refl_value, geo, REFL_REQUIRED);
    REFL_PROPERTY(refl_value, coordinates, REFL_REQUIRED);
    REFL_PROPERTY(refl_value, place, REFL_REQUIRED);
    REFL_PROPERTY(refl_value, contributors, REFL_REQUIRED);
    REFL_PROPERTY(struct Tweet *, retweeted_status, REFL_OWNED);
    REFL_PROPERTY(int, retweet_count);
    REFL_PROPERTY(int, favorite_count);
    REFL_PROPERTY(TweetEntities, entities);
    REFL_PROPERTY(bool, favorited);
    REFL_PROPERTY(bool, retweeted);
    REFL_PROPERTY(bool, possibly_sensitive, REFL_PRESENT(has_possibly_sensitive));
    bool has_possibly_sensitive;
    DOCUMENT_TEXT(lang);
);
REFL_VECTOR(Tweets, Tweet);

REFL_STRUCT(TweetSearch,
    REFL_PROPERTY(double, completed_in);
    REFL_PROPERTY(int64_t, max_id);
    DOCUMENT_TEXT(max_id_str);
    DOCUMENT_TEXT(next_results);
    DOCUMENT_TEXT(query);
    DOCUMENT_TEXT(refresh_url);
    REFL_PROPERTY(int, count);
    REFL_PROPERTY(int64_t, since_id);
    DOCUMENT_TEXT(since_id_str);
);
REFL_STRUCT(Twitter,
    REFL_PROPERTY(Tweets, statuses);
    REFL_PROPERTY(TweetSearch, search_metadata);
);

/* ---- citm_catalog.json ---- */

REFL_VECTOR(CitmIds, uint32_t);
REFL_MAP(CitmNames, uint32_t, char *);
REFL_MAP(CitmVenues, char *, char *);
REFL_MAP(CitmTopics, uint32_t, CitmIds);

REFL_STRUCT(CitmEvent,
    DOCUMENT_NULLABLE(char *, description);
    REFL_PROPERTY(uint32_t, id);
    DOCUMENT_NULLABLE(char *, logo);
    DOCUMENT_TEXT(name);
    REFL_PROPERTY(CitmIds, subTopicIds);
    DOCUMENT_NULLABLE(char *, subjectCode);
    DOCUMENT_NULLABLE(char *, subtitle);
    REFL_PROPERTY(CitmIds, topicIds);
);
REFL_MAP(CitmEvents, uint32_t, CitmEvent);

REFL_STRUCT(CitmPrice,
    REFL_PROPERTY(uint32_t, amount);
    REFL_PROPERTY(uint32_t, audienceSubCategoryId);
    REFL_PROPERTY(uint32_t, seatCategoryId);
);
REFL_VECTOR(CitmPrices, CitmPrice);

REFL_STRUCT(CitmArea,
    REFL_PROPERTY(uint32_t, areaId);
    REFL_PROPERTY(CitmIds, blockIds);
);
REFL_VECTOR(CitmAreas, CitmArea);

REFL_STRUCT(CitmSeatCategory,
    REFL_PROPERTY(CitmAreas, areas);
    REFL_PROPERTY(uint32_t, seatCategoryId);
);
REFL_VECTOR(CitmSeatCategories, CitmSeatCategory);

REFL_STRUCT(CitmPerformance,
    REFL_PROPERTY(uint32_t, eventId);
    REFL_PROPERTY(uint32_t, id);
    DOCUMENT_NULLABLE(char *, logo);
    DOCUMENT_NULLABLE(char *, name);
    REFL_PROPERTY(CitmPrices, prices);
    REFL_PROPERTY(CitmSeatCategories, seatCategories);
    DOCUMENT_NULLABLE(char *, seatMapImage);
    REFL_PROPERTY(int64_t, start);
    DOCUMENT_TEXT(venueCode);
);
REFL_VECTOR(CitmPerformances, CitmPerformance);

REFL_STRUCT(CitmCatalog,
    REFL_PROPERTY(CitmNames, areaNames);
    REFL_PROPERTY(CitmNames, audienceSubCategoryNames);
    REFL_PROPERTY(CitmNames, blockNames);
    REFL_PROPERTY(CitmEvents, events);
    REFL_PROPERTY(CitmPerformances, performances);
    REFL_PROPERTY(CitmNames, seatCategoryNames);
    REFL_PROPERTY(CitmNames, subTopicNames);
    REFL_PROPERTY(CitmNames, subjectNames);
    REFL_PROPERTY(CitmNames, topicNames);
    REFL_PROPERTY(CitmTopics, topicSubTopics);
    REFL_PROPERTY(CitmVenues, venueNames);
);

/* ---- canada.json ---- */

typedef double CanadaPoint[2];
REFL_DESCRIBE_ALIAS(CanadaPoint, double[2]);
REFL_VECTOR(CanadaRing, CanadaPoint);
REFL_VECTOR(CanadaRings, CanadaRing);

REFL_STRUCT(CanadaGeometry,
    DOCUMENT_TEXT(type);
    REFL_PROPERTY(CanadaRings, coordinates);
);
REFL_STRUCT(CanadaProperties,
    DOCUMENT_TEXT(name);
);
REFL_STRUCT(CanadaFeature,
    DOCUMENT_TEXT(type);
    REFL_PROPERTY(CanadaProperties, properties);
    REFL_PROPERTY(CanadaGeometry, geometry);
);
REFL_VECTOR(CanadaFeatures, CanadaFeature);
REFL_STRUCT(Canada,
    DOCUMENT_TEXT(type);
    REFL_PROPERTY(CanadaFeatures, features);
);

// clang-format on

#endif
