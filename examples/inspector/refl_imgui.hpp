/// A property panel for Dear ImGui that edits any reflected value. Copy this file into a C++17
/// program, keep a Panel for as long as the value stays at its address, and draw it in each frame:
///
///     refl_imgui::Panel panel(refl_ref_of(Scene, &scene));
///     ...
///     ImGui::Begin("Inspector");
///     panel.draw();                // or a part of it: panel.draw("lights[2]")
///     ImGui::End();
///
/// Rows only read the value. Their edits wait until all of them have been drawn.
#ifndef REFL_IMGUI_HPP
#define REFL_IMGUI_HPP

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <imgui.h>
#include <memory>
#include <optional>
#include <refl/refl.h>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

namespace refl_imgui::detail
{

/* ---- The library, in C++ ---- */

/// The text that `write` appends to a buffer, or nothing if it fails.
template <class Write> std::optional<std::string> written(Write write)
{
    refl_buffer buffer = {};
    const std::unique_ptr<refl_buffer, void (*)(refl_buffer *)> owner(&buffer, refl_buffer_free);
    if (write(&buffer) != REFL_OK)
        return std::nullopt;
    return std::string(buffer.data ? buffer.data : "", buffer.size);
}

inline std::string text_of(refl_ref ref)
{
    return written([&](refl_buffer *out) { return refl_get_text(ref, "", out); }).value_or("");
}

template <class Visit> bool call_visitor(void *visit, const refl_row *row) noexcept
{
    (*static_cast<Visit *>(visit))(*row);
    return true;
}

template <class Visit> refl_status each_part(const refl_row &row, refl_page *page, Visit visit)
{
    return refl_row_parts(&row, page, call_visitor<Visit>, &visit);
}

template <class T>
std::vector<T> listed(size_t (*list)(const refl_row *, T *, size_t), const refl_row &row)
{
    std::vector<T> items(list(&row, nullptr, 0));
    items.resize(std::min(items.size(), list(&row, items.data(), items.size())));
    return items;
}

inline refl_status status_of(refl_ref made)
{
    return made.ptr ? REFL_OK : refl_last_error()->code;
}

/* ---- Drawing. Dear ImGui gives "%" and "##" meanings, so users' text goes around it. ---- */

inline void push_id(const std::string &text)
{
    ImGui::PushID(static_cast<int>(std::hash<std::string>()(text)));
}

inline ImU32 themed(ImGuiCol color, float alpha = 1)
{
    return ImGui::GetColorU32(color, alpha);
}

inline float width_of(const char *text)
{
    return ImGui::CalcTextSize(text, nullptr, false).x;
}

/// A frame's height of the current window, starting at the cursor.
struct Box {
    explicit Box(float box_width) : width(std::max(box_width, 1.0f))
    {
    }

    ImVec2 size() const
    {
        return {width, height};
    }

    ImVec2 end() const
    {
        return {start.x + width, start.y + height};
    }

    void fill(ImU32 color, float share = 1) const
    {
        canvas->PushClipRect(start, {start.x + width * share, end().y}, true);
        canvas->AddRectFilled(start, end(), color, ImGui::GetStyle().FrameRounding);
        canvas->PopClipRect();
    }

    /// Writes what fits of `text`, `indent` from the left and `margin` from the right.
    void write(const char *text, ImU32 color, float indent, float margin = 0, float wrap = 0) const
    {
        const ImVec4 clip = {start.x, start.y, end().x - margin, end().y};
        const ImVec2 at = {std::floor(start.x + indent),
                           start.y + ImGui::GetStyle().FramePadding.y};
        canvas->AddText(nullptr, 0, at, color, text, nullptr, wrap, &clip);
    }

    // NOLINTBEGIN(misc-non-private-member-variables-in-classes): any values make a box.
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    ImVec2 start = ImGui::GetCursorScreenPos();
    float width, height = ImGui::GetFrameHeight();
    // NOLINTEND(misc-non-private-member-variables-in-classes)
};

inline float padding()
{
    return ImGui::GetStyle().FramePadding.x;
}

inline float gap()
{
    return ImGui::GetStyle().ItemInnerSpacing.x;
}

/// The width of each of `count` controls that share a line.
inline float share_of(float width, size_t count)
{
    return std::floor((width + gap()) / static_cast<float>(std::max<size_t>(count, 1)) - gap());
}

enum class Icon {
    Closed,
    Open,
    Back,
    Plus,
    Cross,
    Undo,
    Redo,
    Search
};

/// Draws in the square at the start of `box`. Icons are strokes, so they need no special font.
inline void draw_icon(const Box &box, Icon icon, ImU32 color)
{
    const float unit = ImGui::GetFontSize() / 16, flip = icon == Icon::Redo ? -1 : 1;
    const auto at = [&](float x, float y) {
        return ImVec2(box.start.x + box.height / 2 + x * unit * flip,
                      box.start.y + box.height / 2 + y * unit);
    };
    const auto stroke = [&](std::initializer_list<ImVec2> points) {
        for (const ImVec2 point : points)
            box.canvas->PathLineTo(at(point.x, point.y));
        box.canvas->PathStroke(color, 0, 1.4f * unit);
    };
    switch (icon) {
    case Icon::Closed:
        return stroke({{-2, -4}, {2, 0}, {-2, 4}});
    case Icon::Open:
        return stroke({{-4, -2}, {0, 2}, {4, -2}});
    case Icon::Back:
        return stroke({{2, -4}, {-2, 0}, {2, 4}});
    case Icon::Plus:
        stroke({{-5, 0}, {5, 0}});
        return stroke({{0, -5}, {0, 5}});
    case Icon::Cross:
        stroke({{-3.5f, -3.5f}, {3.5f, 3.5f}});
        return stroke({{-3.5f, 3.5f}, {3.5f, -3.5f}});
    case Icon::Search:
        box.canvas->AddCircle(at(-1, -1), 4 * unit, color, 0, 1.4f * unit);
        return stroke({{2, 2}, {5.5f, 5.5f}});
    case Icon::Undo:
    case Icon::Redo:
        stroke({{-2, -5}, {-5, -2}, {-2, 1}});
        box.canvas->PathLineTo(at(-5, -2));
        box.canvas->PathLineTo(at(1, -2));
        box.canvas->PathBezierCubicCurveTo(at(6, -2), at(6, 5), at(1, 5));
        return stroke({{-2, 5}});
    }
}

inline bool icon_button(const char *id, Icon icon, ImGuiCol color = ImGuiCol_TextDisabled)
{
    const Box box(ImGui::GetFrameHeight());
    ImGui::PushID(id);
    ImGui::PushStyleColor(ImGuiCol_Button, 0);
    const bool pressed = ImGui::Button("##button", box.size());
    ImGui::PopStyleColor();
    ImGui::PopID();
    draw_icon(box, icon, themed(ImGui::IsItemHovered() ? ImGuiCol_Text : color));
    return pressed;
}

inline bool text_button(const char *text, float width)
{
    const Box box(width);
    const bool pressed = ImGui::Button("##button", box.size());
    box.write(text, themed(ImGuiCol_Text), std::max(padding(), (width - width_of(text)) / 2));
    return pressed;
}

inline void dim_text(const char *text, float width)
{
    const Box box(width);
    box.write(text, themed(ImGuiCol_TextDisabled), padding());
    ImGui::Dummy(box.size());
}

/// Grows `text` as people type.
inline bool input_text(std::string &text, const char *hint, float width,
                       ImGuiInputTextFlags flags = 0, int lines = 1)
{
    const ImGuiInputTextCallback resize = [](ImGuiInputTextCallbackData *data) {
        auto &grown = *static_cast<std::string *>(data->UserData);
        grown.resize(static_cast<size_t>(data->BufTextLen));
        data->Buf = grown.data();
        return 0;
    };
    flags |= ImGuiInputTextFlags_CallbackResize;
    const Box box(width);
    const ImVec2 size = {box.width,
                         box.height + ImGui::GetFontSize() * static_cast<float>(lines - 1)};
    ImGui::SetNextItemWidth(size.x);
    return lines > 1 ? ImGui::InputTextMultiline("##text", text.data(), text.capacity() + 1, size,
                                                 flags, resize, &text)
                     : ImGui::InputTextWithHint("##text", hint, text.data(), text.capacity() + 1,
                                                flags, resize, &text);
}

inline bool is_pressed(ImGuiKey key)
{
#if IMGUI_VERSION_NUM < 18700
    key = ImGui::GetKeyIndex(key);
#endif
    return ImGui::IsKeyPressed(key);
}

} // namespace refl_imgui::detail

namespace refl_imgui
{

class Panel
{
  public:
    /// A value that cannot be saved can still be edited, but has no undo.
    explicit Panel(refl_ref root) : root_(root), history_(refl_history_new(root, nullptr))
    {
        if (!history_)
            no_history_ = std::string("There is no undo: ") + refl_last_error()->message;
    }

    /// Fills the rest of the current window with the part at `path`.
    /// True if it has edited anything.
    bool draw(const std::string &path = "")
    {
        gesture_ += ImGui::IsMouseClicked(ImGuiMouseButton_Left);
        changed_ = is_typing_ = is_hovering_ = false;
        ImGui::PushID(this);
        draw_toolbar();
        ImGui::Spacing();
        ImGui::BeginChild("rows", {0, -message_height()});
        auto top = [&](const refl_row &row) { draw_top(row); };
        check(refl_inspect(root_, path.c_str(), search_.c_str(),
                           detail::call_visitor<decltype(top)>, &top));
        ImGui::EndChild();
        draw_message();
        ImGui::PopID();
        finish_frame();
        return changed_;
    }

    /// Writes numbers or text at `path` from outside the rows, as a gizmo does. All such writes
    /// during one press of the mouse are one step to undo. False if it is refused.
    bool write(const std::string &label, const std::string &path, const refl_value &value)
    {
        return apply({label, path, Reach::Drag,
                      [&](refl_ref root, const char *key) { return refl_set(root, key, value); }});
    }

    /// Writes the text that is still being typed, as a program should before it saves. False if
    /// that is refused.
    bool commit()
    {
        finish_typing();
        return apply_edits();
    }

    /// Shows a message under the rows until the next edit.
    void say(const std::string &text, bool is_error = false)
    {
        message_ = {text, "", is_error};
    }

    const std::string &message() const
    {
        return message_.text;
    }

    /// NULL if there is no undo.
    refl_history *history() const
    {
        return history_.get();
    }

    // NOLINTBEGIN(misc-non-private-member-variables-in-classes): settings, as in ImGuiStyle.
    /// Runs after each control has been drawn, while it is Dear ImGui's last item, so that it can
    /// add a context menu or a drop target. `control` is "label", "value", "reset" and so on.
    std::function<void(const std::string &path, const std::string &control)> on_control;

    size_t page_size = 50;     ///< how many elements a container shows at once; not 0
    float label_share = 0.36f; ///< of the panel's width
    ImU32 error_color = IM_COL32(240, 106, 106, 255);
    // NOLINTEND(misc-non-private-member-variables-in-classes)

  private:
    using Box = detail::Box;
    using Icon = detail::Icon;
    using Action = std::function<refl_status(refl_ref root, const char *path)>;

    /// What an edit can change: numbers or text at its path, once or as part of a drag,
    /// or anything.
    enum class Reach {
        Value,
        Drag,
        Anything
    };

    struct Edit {
        std::string label, path;
        Reach reach;
        Action action;
    };

    /// Where a container's page starts, and where the pages that a search has found before it do.
    struct Page {
        size_t first = 0;
        std::vector<size_t> earlier;
    };

    struct FreeHistory {
        void operator()(refl_history *history) const
        {
            refl_history_free(history);
        }
    };

    /* ---- Edits ---- */

    bool check(refl_status status, const std::string &path = "")
    {
        if (status != REFL_OK)
            message_ = {refl_last_error()->message, path, true};
        return status == REFL_OK;
    }

    void queue(const char *verb, const refl_row &row, Reach reach, Action action)
    {
        edits_.push_back({verb + (" " + name_of(row)), row.path, reach, std::move(action)});
    }

    void queue_text(const refl_row &row, const std::string &text)
    {
        queue("Set", row, Reach::Value, setting(text));
    }

    static Action setting(const std::string &text)
    {
        return [text](refl_ref root, const char *path) {
            return refl_set_text(root, path, text.c_str());
        };
    }

    /// `value` must borrow nothing from the row.
    void queue_value(const char *verb, const refl_row &row, Reach reach, refl_value value)
    {
        queue(verb, row, reach,
              [value](refl_ref root, const char *path) { return refl_set(root, path, value); });
    }

    static std::string name_of(const refl_row &row)
    {
        return *row.path ? row.path : row.label.text;
    }

    bool apply(const Edit &edit)
    {
        message_ = {};
        const char *scope = edit.reach == Reach::Anything ? "" : edit.path.c_str();
        // What cannot be saved just now must stay editable, or nothing could put it right.
        const bool undoable = history_ && check(refl_history_prepare(history(), scope));
        const bool accepted = check(edit.action(root_, edit.path.c_str()), edit.path);
        if (undoable)
            record({edit.label.c_str(), edit.reach == Reach::Drag ? gesture_ : 0, nullptr});
        changed_ |= accepted;
        return accepted;
    }

    void record(const refl_change &change)
    {
        if (refl_history_record(history(), &change) == REFL_OK)
            return;
        refl_history_end_gesture(history()); // the program may have changed what is being dragged
        check(refl_history_record(history(), &change));
    }

    bool apply_edits()
    {
        bool accepted = true;
        for (const Edit &edit : std::exchange(edits_, {}))
            accepted &= apply(edit);
        return accepted;
    }

    void finish_frame()
    {
        if (!is_typing_)
            finish_typing();
        if (!is_hovering_)
            hover_.since = ImGui::GetTime();
        apply_edits();
        if (travel_) {
            message_ = {};
            changed_ |= check(std::exchange(travel_, nullptr)(history()));
        }
    }

    /// Text is written once its field lets go, even if that is because its row has gone.
    void finish_typing()
    {
        if (typed_ && typed_->text != typed_->original)
            edits_.insert(edits_.begin(),
                          {typed_->label, typed_->path, Reach::Value, setting(typed_->text)});
        typed_.reset();
    }

    /* ---- Around the rows ---- */

    void drawn(const std::string &path, const std::string &control) const
    {
        if (on_control)
            on_control(path, control);
    }

    /// For the last item, once the mouse has rested on it.
    void tooltip(const char *text, const std::string &footnote = "")
    {
        if (!ImGui::IsItemHovered(ImGuiHoveredFlags_AllowWhenDisabled) || ImGui::IsAnyItemActive())
            return;
        is_hovering_ = true;
        const ImVec2 corner = ImGui::GetItemRectMin();
        if (corner.x != hover_.corner.x || corner.y != hover_.corner.y)
            hover_ = {corner, ImGui::GetTime()};
        if (ImGui::GetTime() - hover_.since < 0.35 || (!text && footnote.empty()))
            return;
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(ImGui::GetFontSize() * 22);
        if (text) {
            ImGui::TextUnformatted(text);
            drawn(text, "tooltip");
        }
        if (!footnote.empty())
            ImGui::TextDisabled("%s", footnote.c_str());
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }

    void draw_toolbar()
    {
        const float button = ImGui::GetFrameHeight();
        const Box box(ImGui::GetContentRegionAvail().x - 2 * (button + detail::gap()));
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {button, ImGui::GetStyle().FramePadding.y});
        if (detail::input_text(search_, "Search", box.width, ImGuiInputTextFlags_AutoSelectAll))
            pages_.clear();
        ImGui::PopStyleVar();
        drawn("", "search");
        detail::draw_icon(box, Icon::Search, detail::themed(ImGuiCol_TextDisabled));

        const ImGuiIO &io = ImGui::GetIO();
        const bool command = (io.KeyCtrl || io.KeySuper) && !ImGui::IsAnyItemActive() &&
                             ImGui::IsWindowFocused(ImGuiFocusedFlags_RootAndChildWindows);
        const bool z = command && detail::is_pressed(ImGuiKey_Z);
        const bool y = command && detail::is_pressed(ImGuiKey_Y);
        if (history_button("Undo", Icon::Undo, refl_history_undo_label(history()),
                           z && !io.KeyShift))
            travel_ = refl_history_undo;
        if (history_button("Redo", Icon::Redo, refl_history_redo_label(history()),
                           y || (z && io.KeyShift)))
            travel_ = refl_history_redo;
    }

    bool history_button(const char *verb, Icon icon, const char *step, bool shortcut)
    {
        ImGui::SameLine(0, detail::gap());
        ImGui::BeginDisabled(!step);
        const bool pressed =
            detail::icon_button(verb, icon, step ? ImGuiCol_Text : ImGuiCol_TextDisabled);
        ImGui::EndDisabled();
        drawn("", verb);
        tooltip(verb, step ? step : no_history_);
        return step && (pressed || shortcut);
    }

    static float message_width()
    {
        return ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - detail::padding();
    }

    float message_height() const
    {
        if (message_.text.empty())
            return 0;
        const float text =
            ImGui::CalcTextSize(message_.text.c_str(), nullptr, false, message_width()).y;
        return std::min(text, 6 * ImGui::GetFontSize()) + ImGui::GetFrameHeightWithSpacing() -
               ImGui::GetFontSize();
    }

    void draw_message()
    {
        if (message_.text.empty())
            return;
        Box box(ImGui::GetContentRegionAvail().x);
        box.height = message_height() - ImGui::GetStyle().ItemSpacing.y;
        box.fill(message_.is_error ? (error_color & ~IM_COL32_A_MASK) | IM_COL32(0, 0, 0, 40)
                                   : detail::themed(ImGuiCol_Header));
        box.write(message_.text.c_str(),
                  message_.is_error ? error_color : detail::themed(ImGuiCol_Text),
                  detail::padding(), 0, message_width());
        ImGui::SetCursorScreenPos({box.end().x - ImGui::GetFrameHeight(), box.start.y});
        if (detail::icon_button("dismiss", Icon::Cross))
            message_ = {};
        drawn("", "dismiss");
    }

    /* ---- Rows ---- */

    void draw_top(const refl_row &row)
    {
        const float width = ImGui::GetContentRegionAvail().x;
        value_x_ = ImGui::GetCursorScreenPos().x + std::floor(width * label_share);
        end_x_ = ImGui::GetCursorScreenPos().x + width - ImGui::GetFrameHeight() - detail::gap();
        top_depth_ = row.depth;
        const float start = ImGui::GetCursorPosY();
        if (row.widget == REFL_WIDGET_STRUCT)
            draw_members(row);
        else
            draw_row(row);
        if (ImGui::GetCursorPosY() == start)
            detail::dim_text(row.matches ? "Nothing to edit" : "Nothing matches", width);
    }

    float label_width() const
    {
        return value_x_ - ImGui::GetCursorScreenPos().x - detail::gap();
    }

    /// Goes on from the last item to that place on its line.
    static void move_to(float x)
    {
        ImGui::SameLine();
        ImGui::SetCursorScreenPos({x, ImGui::GetCursorScreenPos().y});
    }

    /// A label that opens and closes what is under it. Returns whether that is open.
    bool fold(const Box &box, const std::string &key, bool at_first)
    {
        const auto chosen = open_.find(key);
        bool open = chosen == open_.end() ? at_first : chosen->second;
        if (ImGui::InvisibleButton("fold", box.size()))
            open = open_[key] = !open;
        detail::draw_icon(
            box, open ? Icon::Open : Icon::Closed,
            detail::themed(ImGui::IsItemHovered() ? ImGuiCol_Text : ImGuiCol_TextDisabled));
        return open;
    }

    /// What a search opens or closes is remembered apart, for that search.
    std::string fold_key(const std::string &name) const
    {
        return search_ + '\0' + name;
    }

    bool draw_label(const refl_row &row)
    {
        const Box box(label_width());
        const bool is_small = (row.property || row.depth == top_depth_) && row.length <= 8 &&
                              row.depth <= top_depth_ + 2;
        bool open = false;
        if (row.widget > REFL_WIDGET_VECTOR)
            open = fold(box, fold_key(row.path), is_small || !row.matches);
        else
            ImGui::Dummy(box.size());
        const bool is_refused = message_.is_error && *row.path && message_.path == row.path;
        box.write(row.label.text,
                  is_refused
                      ? error_color
                      : detail::themed(row.read_only ? ImGuiCol_TextDisabled : ImGuiCol_Text),
                  box.height);
        drawn(row.path, "label");
        if (ImGui::IsItemHovered())
            tooltip(row.problem ? row.problem : row.doc, footnote_of(row));
        return open;
    }

    static std::string footnote_of(const refl_row &row)
    {
        std::string text = (row.ref.type ? row.ref.type->name + std::string(" ") : "") + row.path;
        if (row.range) {
            std::array<char, 64> range = {};
            snprintf(range.data(), range.size(), ", from %g to %g", row.range->minimum,
                     row.range->maximum);
            text += range.data();
        }
        return text;
    }

    void draw_row(const refl_row &row)
    {
        detail::push_id(row.path);
        const bool open = draw_label(row);
        const bool removes = row.removable || row.optional;
        const float button = ImGui::GetFrameHeight() + detail::gap();
        move_to(value_x_);
        ImGui::BeginGroup();
        draw_value(row, end_x_ - value_x_ - button * static_cast<float>(removes + row.resizable));
        ImGui::EndGroup();
        const bool visible = ImGui::IsItemVisible();
        if (row.resizable) {
            move_to(end_x_ + detail::gap() - button * static_cast<float>(1 + removes));
            draw_add(row);
        }
        if (removes) {
            move_to(end_x_ + detail::gap() - button);
            draw_remove(row);
        }
        if (visible && !refl_row_is_default(&row)) {
            move_to(end_x_ + detail::gap());
            draw_reset(row);
        }
        if (open) {
            const float indent = std::floor(ImGui::GetFontSize() * 0.8f);
            ImGui::Indent(indent);
            row.widget == REFL_WIDGET_STRUCT ? draw_members(row) : draw_elements(row);
            ImGui::Unindent(indent);
        }
        ImGui::PopID();
    }

    bool row_button(const refl_row &row, const char *control, Icon icon, const char *tip)
    {
        const bool pressed = detail::icon_button(control, icon);
        drawn(row.path, control);
        tooltip(tip);
        return pressed;
    }

    void draw_reset(const refl_row &row)
    {
        const bool is_plain = row.widget < REFL_WIDGET_TYPE && !row.optional;
        if (row_button(row, "reset", Icon::Undo, "Reset to default"))
            queue("Reset", row, is_plain ? Reach::Value : Reach::Anything,
                  [](refl_ref root, const char *path) { return refl_reset(root, path); });
    }

    void draw_remove(const refl_row &row)
    {
        if (!row_button(row, "remove", Icon::Cross, "Remove"))
            return;
        if (row.removable)
            queue("Remove", row, Reach::Anything,
                  [](refl_ref root, const char *path) { return refl_remove(root, path); });
        else
            queue_value("Remove", row, Reach::Anything, {});
    }

    /* ---- Structs ---- */

    void draw_members(const refl_row &owner)
    {
        const char *category = nullptr;
        bool open = true;
        check(detail::each_part(owner, nullptr, [&](const refl_row &row) {
            if (row.category && (!category || std::string_view(category) != row.category))
                open = draw_category(owner, row.category);
            category = row.category;
            if (open || !category)
                draw_row(row);
        }));
        const std::vector<const refl_function *> methods = detail::listed(refl_row_methods, owner);
        if (!methods.empty())
            ImGui::Spacing();
        for (const refl_function *method : methods)
            draw_method(owner, method);
    }

    bool draw_category(const refl_row &owner, const std::string &name)
    {
        const std::string key = owner.path + ('\0' + name);
        ImGui::Spacing();
        const Box box(ImGui::GetContentRegionAvail().x);
        box.fill(detail::themed(ImGuiCol_Header));
        detail::push_id(key);
        const bool open = fold(box, fold_key(key), true);
        ImGui::PopID();
        box.write(name.c_str(), detail::themed(ImGuiCol_Text), box.height);
        drawn(owner.path, "category " + name);
        return open;
    }

    /// A button, and a field for each argument. An empty field stands for the default.
    void draw_method(const refl_row &owner, const refl_function *method)
    {
        const refl_type *signature = refl_signature(method);
        if (!signature)
            return;
        const std::string name = std::string("call ") + method->name;
        const std::string label = refl_label_of(method->name, method->notes).text;
        std::vector<std::string> &texts = arguments_[owner.path + ('\0' + name)];
        texts.resize(signature->property_count);
        std::vector<size_t> inputs;
        for (size_t i = 0; i < texts.size(); i++)
            if ((signature->properties[i].flags & (REFL_FLAG_IN | REFL_FLAG_OUT)) != REFL_FLAG_OUT)
                inputs.push_back(i);

        detail::push_id(name);
        if (detail::text_button(label.c_str(), label_width()))
            edits_.push_back({label, owner.path, Reach::Anything, calling(method, label, texts)});
        drawn(owner.path, name);
        tooltip(refl_doc(method), detail::written([&](refl_buffer *out) {
                                      return refl_function_text(method, out);
                                  }).value_or(""));
        for (const size_t i : inputs) {
            const refl_property &parameter = signature->properties[i];
            i == inputs.front() ? move_to(value_x_) : ImGui::SameLine(0, detail::gap());
            ImGui::PushID(&parameter);
            detail::input_text(texts[i], hint_for(parameter).c_str(),
                               detail::share_of(end_x_ - value_x_, inputs.size()));
            drawn(owner.path, name + " " + parameter.name);
            tooltip(refl_doc(&parameter), parameter.name);
            ImGui::PopID();
        }
        ImGui::PopID();
    }

    static std::string hint_for(const refl_property &parameter)
    {
        refl_value fallback = {};
        std::string name = refl_label_of(parameter.name, parameter.notes).text;
        if (!refl_parameter_default(&parameter, &fallback))
            return name;
        return name + ": " +
               detail::text_of(fallback.kind == REFL_VALUE_INSTANCE ? fallback.ref
                                                                    : refl_value_ref(&fallback));
    }

    Action calling(const refl_function *method, const std::string &label,
                   const std::vector<std::string> &texts)
    {
        return [this, method, label, texts](refl_ref root, const char *path) {
            std::vector<const char *> arguments(texts.size());
            std::transform(texts.begin(), texts.end(), arguments.begin(),
                           [](const auto &text) { return text.empty() ? nullptr : text.c_str(); });
            const auto result = detail::written([&](refl_buffer *out) {
                return refl_call_text(root, path, method, arguments.data(), arguments.size(), out);
            });
            if (result && !result->empty())
                say(label + ": " + *result);
            return result ? REFL_OK : refl_last_error()->code;
        };
    }

    /* ---- Containers ---- */

    void draw_add(const refl_row &row)
    {
        const bool pressed = row_button(row, "add", Icon::Plus, "Add");
        if (pressed && row.widget == REFL_WIDGET_LIST) {
            queue_addition(row, [](refl_ref root, const char *path) {
                return detail::status_of(refl_append(root, path));
            });
        } else if (pressed) {
            new_key_.clear();
            ImGui::OpenPopup("key");
        }
        if (!ImGui::BeginPopup("key"))
            return;
        if (const std::optional<std::string> key = ask_for_key(row)) {
            queue_addition(row, [key](refl_ref root, const char *path) {
                return refl_add_entry(root, path, key->c_str());
            });
            ImGui::CloseCurrentPopup();
        }
        ImGui::EndPopup();
    }

    std::optional<std::string> ask_for_key(const refl_row &map)
    {
        const float width = 12 * ImGui::GetFontSize();
        const refl_type *keys = refl_key_type(map.ref.type);
        if (keys && keys->kind == REFL_KIND_ENUM) {
            const refl_constant *chosen = pick_constant(map, keys, nullptr, width);
            return chosen ? std::optional<std::string>(chosen->name) : std::nullopt;
        }
        if (ImGui::IsWindowAppearing())
            ImGui::SetKeyboardFocusHere();
        const bool entered =
            detail::input_text(new_key_, "Key", width, ImGuiInputTextFlags_EnterReturnsTrue);
        drawn(map.path, "key");
        return entered ? std::optional(new_key_) : std::nullopt;
    }

    /// Also turns to where the new element will be.
    void queue_addition(const refl_row &row, Action action)
    {
        queue("Add to", row, Reach::Anything, std::move(action));
        open_[fold_key(row.path)] = true;
        if (row.matches)
            pages_[row.path].first = row.length / page_size * page_size;
    }

    void draw_elements(const refl_row &container)
    {
        Page &state = pages_[container.path];
        if (state.first >= container.length)
            state.first = container.length ? (container.length - 1) / page_size * page_size : 0;
        // The pager comes first, so that it stays put, but needs to know where the page ends.
        refl_page page = {state.first, page_size, 0};
        size_t found = 0;
        check(detail::each_part(container, &page, [&](const refl_row &) { found++; }));
        if (found == 0 && page.next < container.length) { // a search goes on in the next frame
            state.first = page.next;
            detail::dim_text("Searching...", label_width());
            return;
        }
        if (page.next < container.length ||
            (container.matches ? state.first : state.earlier.size()))
            draw_pager(container, state, page.next);
        check(detail::each_part(container, &page, [&](const refl_row &row) { draw_row(row); }));
    }

    void draw_pager(const refl_row &container, Page &state, size_t next)
    {
        const size_t first = state.first;
        const std::string span = std::to_string(first) + " to " + std::to_string(next - 1);
        ImGui::SetCursorScreenPos({value_x_, ImGui::GetCursorScreenPos().y});
        ImGui::BeginDisabled(container.matches ? first == 0 : state.earlier.empty());
        if (row_button(container, "previous", Icon::Back, "Previous page")) {
            state.first =
                container.matches ? first - std::min(first, page_size) : state.earlier.back();
            state.earlier.resize(container.matches ? 0 : state.earlier.size() - 1);
        }
        ImGui::EndDisabled();

        ImGui::SameLine(0, detail::gap());
        const float width = end_x_ - value_x_ - 2 * (ImGui::GetFrameHeight() + detail::gap());
        std::string wanted;
        ImGui::PushID("jump");
        if (detail::input_text(wanted, span.c_str(), width,
                               ImGuiInputTextFlags_CharsDecimal |
                                   ImGuiInputTextFlags_EnterReturnsTrue))
            state.first = static_cast<size_t>(std::strtoull(wanted.c_str(), nullptr, 10));
        drawn(container.path, "jump");
        tooltip("Type an index to go there");
        ImGui::PopID();

        ImGui::SameLine(0, detail::gap());
        ImGui::BeginDisabled(next >= container.length);
        if (row_button(container, "next", Icon::Closed, "Next page")) {
            state.earlier.push_back(first);
            state.first = next;
        }
        ImGui::EndDisabled();
    }

    /* ---- Values ---- */

    void draw_value(const refl_row &row, float width)
    {
        const bool is_picture =
            row.widget == REFL_WIDGET_CHECKBOX || row.widget == REFL_WIDGET_COLOR;
        const bool as_text = row.read_only && !is_picture && row.widget != REFL_WIDGET_VECTOR;
        ImGui::BeginDisabled(row.read_only && is_picture);
        draw_widget(row, as_text ? REFL_WIDGET_LABEL : row.widget, width);
        ImGui::EndDisabled();
    }

    void draw_widget(const refl_row &row, refl_widget widget, float width)
    {
        switch (widget) {
        case REFL_WIDGET_CHECKBOX:
            return draw_checkbox(row);
        case REFL_WIDGET_NUMBER:
        case REFL_WIDGET_SLIDER:
            return draw_number(row, width, "");
        case REFL_WIDGET_CHOICE:
        case REFL_WIDGET_TYPE:
        case REFL_WIDGET_ABSENT:
            return draw_drop_down(row, width);
        case REFL_WIDGET_FLAGS:
            return draw_flags(row, width);
        case REFL_WIDGET_TEXT:
        case REFL_WIDGET_MULTILINE:
            return draw_text(row, width);
        case REFL_WIDGET_COLOR:
            return draw_color(row, width);
        case REFL_WIDGET_VECTOR:
            return draw_vector(row, width);
        default:
            return draw_summary(row, width);
        }
    }

    void draw_summary(const refl_row &row, float width)
    {
        const refl_label text = refl_row_text(&row);
        const bool repeats_label =
            row.widget == REFL_WIDGET_STRUCT && std::string_view(text.text) == row.label.text;
        detail::dim_text(repeats_label ? "" : text.text, width);
        drawn(row.path, "text");
    }

    void draw_checkbox(const refl_row &row)
    {
        bool on = refl_value_view(row.ref).boolean;
        if (ImGui::Checkbox("##on", &on))
            queue_text(row, on ? "true" : "false");
        drawn(row.path, "value");
    }

    void draw_text(const refl_row &row, float width)
    {
        const bool is_mine = typed_ && typed_->path == row.path;
        const std::string before = is_mine ? typed_->text : detail::text_of(row.ref);
        const bool is_number = row.widget == REFL_WIDGET_NUMBER || row.widget == REFL_WIDGET_SLIDER;
        std::string text = before;
        if (detail::input_text(text, "", width, is_number ? ImGuiInputTextFlags_AutoSelectAll : 0,
                               row.widget == REFL_WIDGET_MULTILINE ? 4 : 1)) {
            if (!is_mine) {
                finish_typing();
                typed_ = {"Set " + name_of(row), row.path, before, ""};
            }
            typed_->text = text;
        }
        is_typing_ |= ImGui::IsItemActive() && typed_ && typed_->path == row.path;
        drawn(row.path, "value");
    }

    /// Drag it to change it, with Shift for fine steps, or click it to type.
    void draw_number(const refl_row &row, float width, const char *prefix)
    {
        if (entry_ && entry_->path == row.path) {
            if (entry_->frames++ == 0)
                ImGui::SetKeyboardFocusHere();
            draw_text(row, width);
            if (entry_->frames > 2 && !ImGui::IsItemActive()) // focus takes two frames to arrive
                entry_.reset();
            return;
        }
        const Box box(width);
        ImGui::PushStyleColor(ImGuiCol_Button, detail::themed(ImGuiCol_FrameBg));
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered, detail::themed(ImGuiCol_FrameBgHovered));
        ImGui::PushStyleColor(ImGuiCol_ButtonActive, detail::themed(ImGuiCol_FrameBgActive));
        const bool released = ImGui::Button("##number", box.size());
        ImGui::PopStyleColor(3);
        drawn(row.path, "value");
        if (ImGui::IsItemHovered() || ImGui::IsItemActive())
            ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        if (ImGui::IsItemActivated())
            drag_ = {refl_value_view(row.ref), 0, ImGui::GetMousePos().x, false};
        if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3))
            drag(row, box.width);
        if (released && !drag_.moved)
            entry_ = {row.path, 0};
        paint_number(row, box, prefix);
    }

    void drag(const refl_row &row, float width)
    {
        const float x = ImGui::GetMousePos().x, pixels = x - std::exchange(drag_.x, x);
        if (pixels == 0)
            return;
        const double per_pixel = row.widget == REFL_WIDGET_SLIDER
                                     ? (row.range->maximum - row.range->minimum) / width
                                     : row.step / (row.ref.type->kind == REFL_KIND_FLOAT ? 1 : 4);
        drag_.distance += pixels * per_pixel * (ImGui::GetIO().KeyShift ? 0.1 : 1);
        drag_.moved = true;
        queue_value("Set", row, Reach::Drag, refl_row_drag(&row, drag_.start, drag_.distance));
    }

    static void paint_number(const refl_row &row, const Box &box, const char *prefix)
    {
        double number = 0;
        if (row.widget == REFL_WIDGET_SLIDER && refl_get(row.ref, "", &number) == REFL_OK &&
            number > row.range->minimum) {
            const double span = row.range->maximum - row.range->minimum;
            box.fill(detail::themed(ImGuiCol_SliderGrab),
                     static_cast<float>(std::min((number - row.range->minimum) / span, 1.0)));
        }
        box.write(prefix, detail::themed(ImGuiCol_TextDisabled), detail::padding());
        box.write(refl_row_text(&row).text, detail::themed(ImGuiCol_Text),
                  detail::padding() + (*prefix ? detail::width_of(prefix) + detail::padding() : 0));
    }

    void draw_vector(const refl_row &vector, float width)
    {
        size_t count = 0, at = 0;
        check(detail::each_part(vector, nullptr, [&](const refl_row &) { count++; }));
        const float each = detail::share_of(width, count);
        check(detail::each_part(vector, nullptr, [&](const refl_row &part) {
            if (at++ > 0)
                ImGui::SameLine(0, detail::gap());
            detail::push_id(part.path);
            if (!part.read_only &&
                (part.widget == REFL_WIDGET_NUMBER || part.widget == REFL_WIDGET_SLIDER))
                draw_number(part, each, part.property ? part.label.text : "");
            else
                draw_value(part, each);
            ImGui::PopID();
        }));
    }

    void draw_flags(const refl_row &row, float width)
    {
        const refl_type *type = row.ref.type;
        const int64_t value = refl_value_view(row.ref).integer;
        const float end = ImGui::GetCursorScreenPos().x + width;
        bool is_first = true;
        for (size_t i = 0; i < type->constant_count; i++) {
            const refl_constant &flag = type->constants[i];
            if (flag.value == 0 || (flag.flags & REFL_FLAG_HIDDEN))
                continue;
            const refl_label label = refl_constant_label(type, &flag);
            const float room =
                ImGui::GetFrameHeight() + detail::gap() + detail::width_of(label.text);
            if (!std::exchange(is_first, false) &&
                ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + room <= end)
                ImGui::SameLine();
            ImGui::PushID(&flag);
            const bool on = (value & flag.value) == flag.value;
            if (labelled_checkbox(label.text, on, room))
                queue_flags(row, on ? value & ~flag.value : value | flag.value);
            drawn(row.path, flag.name);
            tooltip(refl_doc(&flag));
            ImGui::PopID();
        }
    }

    static bool labelled_checkbox(const char *label, bool on, float width)
    {
        const Box box(width);
        ImGui::BeginGroup();
        bool pressed = ImGui::Checkbox("##on", &on);
        ImGui::SameLine(0, 0);
        pressed |=
            ImGui::InvisibleButton("label", {std::max(width - box.height, 1.0f), box.height});
        ImGui::EndGroup();
        box.write(label, detail::themed(ImGuiCol_Text), box.height + detail::gap());
        return pressed;
    }

    void queue_flags(const refl_row &row, int64_t bits)
    {
        const auto names = detail::written(
            [&](refl_buffer *out) { return refl_enum_text(row.ref.type, bits, out); });
        if (names)
            queue_text(row, names->empty() ? "0" : *names);
        else
            check(refl_last_error()->code, row.path);
    }

    void draw_color(const refl_row &row, float width)
    {
        std::array<float, 4> rgba = {};
        if (!check(refl_row_color(&row, rgba.data())))
            return;
        const Box box(width);
        const ImGuiColorEditFlags flags =
            row.length == 4 ? ImGuiColorEditFlags_AlphaBar | ImGuiColorEditFlags_AlphaPreviewHalf
                            : ImGuiColorEditFlags_NoAlpha;
        const float swatch = std::min(2 * box.height, box.width);
        box.fill(detail::themed(ImGuiCol_FrameBg));
        box.write(refl_row_text(&row).text, detail::themed(ImGuiCol_Text),
                  swatch + detail::padding());
        ImGui::BeginGroup();
        bool pressed =
            ImGui::ColorButton("##swatch", {rgba[0], rgba[1], rgba[2], rgba[3]},
                               flags | ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoBorder,
                               {swatch, box.height});
        ImGui::SameLine(0, 0);
        pressed |=
            ImGui::InvisibleButton("digits", {std::max(box.width - swatch, 1.0f), box.height});
        ImGui::EndGroup();
        drawn(row.path, "value");
        if (pressed)
            ImGui::OpenPopup("picker");
        if (!ImGui::BeginPopup("picker"))
            return;
        if (!ImGui::IsAnyItemActive()) // while it is held, rounding to bytes would make it jitter
            picked_ = rgba;
        ImGui::SetNextItemWidth(14 * ImGui::GetFontSize());
        if (ImGui::ColorPicker4("##picker", picked_.data(),
                                flags | ImGuiColorEditFlags_NoSidePreview |
                                    ImGuiColorEditFlags_NoSmallPreview))
            queue("Set", row, Reach::Drag, [picked = picked_](refl_ref root, const char *path) {
                return refl_set_color(root, path, picked.data());
            });
        drawn(row.path, "picker");
        ImGui::EndPopup();
    }

    /* ---- Drop-downs ---- */

    void draw_drop_down(const refl_row &row, float width)
    {
        const Box box(width);
        Box arrow = box;
        arrow.start.x = box.end().x - box.height;
        ImGui::SetNextItemWidth(box.width);
        ImGui::BeginGroup();
        if (ImGui::BeginCombo("##choice", "", ImGuiComboFlags_NoArrowButton)) {
            row.widget == REFL_WIDGET_CHOICE ? offer_constants(row) : offer_types(row);
            ImGui::EndCombo();
        }
        ImGui::EndGroup();
        drawn(row.path, "value");
        box.write(refl_row_text(&row).text, detail::themed(ImGuiCol_Text), detail::padding(),
                  box.height);
        detail::draw_icon(arrow, Icon::Open, detail::themed(ImGuiCol_TextDisabled));
    }

    bool option(const refl_row &row, const char *name, const char *label, const char *doc,
                bool selected, float width = 0)
    {
        Box box(std::max(width, detail::width_of(label)));
        detail::push_id(name);
        ImGui::Dummy({box.width, 0}); // widens the list; the option itself spans it
        ImGui::SetCursorScreenPos(box.start);
        const bool chosen = ImGui::Selectable("##option", selected, 0, {0, box.height});
        box.write(label, detail::themed(ImGuiCol_Text), 0);
        drawn(row.path, name);
        tooltip(doc);
        ImGui::PopID();
        return chosen;
    }

    const refl_constant *pick_constant(const refl_row &row, const refl_type *type,
                                       const refl_constant *current, float width = 0)
    {
        const refl_constant *chosen = nullptr;
        for (size_t i = 0; i < type->constant_count; i++) {
            const refl_constant *constant = &type->constants[i];
            if (!(constant->flags & REFL_FLAG_HIDDEN) &&
                option(row, constant->name, refl_constant_label(type, constant).text,
                       refl_doc(constant), constant == current, width))
                chosen = constant;
        }
        return chosen;
    }

    void offer_constants(const refl_row &row)
    {
        const refl_type *type = row.ref.type;
        const refl_constant *current =
            refl_find_constant_by_value(type, refl_value_view(row.ref).integer);
        const refl_constant *chosen = pick_constant(row, type, current);
        if (chosen && chosen != current)
            queue_text(row, chosen->name);
    }

    void offer_types(const refl_row &row)
    {
        const refl_value held = refl_value_view(row.ref);
        const refl_type *current = held.kind == REFL_VALUE_TYPE ? held.type : nullptr;
        if (option(row, "(none)", "None", nullptr, !current))
            queue_value("Set", row, Reach::Value, {});
        for (const refl_type *type : detail::listed(refl_row_types, row)) {
            ImGui::PushID(type); // different types may share a name
            const bool chosen =
                option(row, type->name, type->name, refl_doc(type), type == current);
            ImGui::PopID();
            if (chosen && row.widget == REFL_WIDGET_TYPE)
                queue_value("Set", row, Reach::Value, refl_value_of(type));
            else if (chosen)
                queue("Create", row, Reach::Anything, [type](refl_ref root, const char *path) {
                    return detail::status_of(refl_emplace(root, path, type));
                });
        }
    }

    /* ---- State ---- */

    struct Message {
        std::string text, path; // the path of the edit that was refused
        bool is_error;
    };
    struct Typed {
        std::string label, path, original, text;
    };
    struct Entry { // the number that is a text field for now
        std::string path;
        int frames;
    };
    struct Drag {
        refl_value start;
        double distance;
        float x;
        bool moved;
    };
    struct Hover {
        ImVec2 corner;
        double since;
    };

    refl_ref root_;
    std::unique_ptr<refl_history, FreeHistory> history_;
    std::string no_history_, search_, new_key_;
    std::unordered_map<std::string, bool> open_;
    std::unordered_map<std::string, Page> pages_;
    std::unordered_map<std::string, std::vector<std::string>> arguments_;
    Message message_ = {};
    std::optional<Typed> typed_;
    std::optional<Entry> entry_;
    Drag drag_ = {};
    Hover hover_ = {};
    std::array<float, 4> picked_ = {};
    uint64_t gesture_ = 1;

    // Of the current frame.
    std::vector<Edit> edits_;
    refl_status (*travel_)(refl_history *) = nullptr;
    float value_x_ = 0, end_x_ = 0;
    size_t top_depth_ = 0;
    bool changed_ = false, is_typing_ = false, is_hovering_ = false;
};

} // namespace refl_imgui

#endif
