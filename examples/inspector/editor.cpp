#include "editor.hpp"

#include <SDL_scancode.h>

static std::string path_of(size_t emitter)
{
    return "emitters[" + std::to_string(emitter) + "]";
}

Editor::Editor(Scene &scene, std::string file)
    : scene_(scene), file_(std::move(file)), panel_(refl_ref_of(Scene, &scene)),
      saved_revision_(refl_history_revision(panel_.history()))
{
    panel_.label_share = 0.3f;
}

bool Editor::draw(bool closing)
{
    const float panel_width = 25 * ImGui::GetFontSize();
    const float view_width = std::max(
        ImGui::GetContentRegionAvail().x - panel_width - ImGui::GetStyle().ItemSpacing.x, 1.0f);
    ImGui::BeginChild("scene", {view_width, 0}, false, ImGuiWindowFlags_NoScrollbar);
    draw_tabs();
    draw_save_button(view_width);
    ImGui::Spacing();
    draw_view(ImGui::GetContentRegionAvail());
    ImGui::EndChild();

    ImGui::SameLine();
    ImGui::BeginChild("panel");
    panel_.draw(selected_ < scene_.emitters.count ? path_of(selected_) : "");
    ImGui::EndChild();
    return !confirm_leaving(closing);
}

/* ---- The bar ---- */

static bool tab(const char *name, bool selected)
{
    const ImVec2 padding = ImGui::GetStyle().FramePadding, at = ImGui::GetCursorScreenPos();
    ImGui::PushStyleColor(ImGuiCol_Button, selected ? ImGui::GetColorU32(ImGuiCol_SliderGrab) : 0);
    const bool pressed =
        ImGui::Button("##button", {ImGui::CalcTextSize(name).x + 3 * padding.x, 0});
    ImGui::PopStyleColor();
    ImGui::GetWindowDrawList()->AddText(
        {at.x + 1.5f * padding.x, at.y + padding.y},
        ImGui::GetColorU32(selected ? ImGuiCol_Text : ImGuiCol_TextDisabled), name);
    ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
    return pressed;
}

void Editor::draw_tabs()
{
    const Emitters &emitters = scene_.emitters;
    if (tab("Scene", selected_ >= emitters.count) || selected_ >= emitters.count)
        selected_ = SIZE_MAX;
    for (size_t i = 0; i < emitters.count; i++) {
        const char *name = emitters.items[i].name;
        ImGui::PushID(static_cast<int>(i));
        if (tab(name ? name : "", selected_ == i))
            selected_ = i;
        ImGui::PopID();
    }
}

void Editor::draw_save_button(float end)
{
    const float width = 4 * ImGui::GetFontSize();
    ImGui::SetCursorPosX(std::max(ImGui::GetCursorPosX(), end - width));
    const bool shortcut = ImGui::GetIO().KeyCtrl && ImGui::IsKeyPressed(SDL_SCANCODE_S, false);
    if (ImGui::Button(is_saved() ? "Save###save" : "Save *###save", {width, 0}) || shortcut)
        save();
}

/* ---- Saving ---- */

bool Editor::is_saved() const
{
    return refl_history_revision(panel_.history()) == saved_revision_;
}

bool Editor::save()
{
    if (!panel_.commit())
        return false;
    const bool failed = refl_save(refl_ref_of(Scene, &scene_), file_.c_str(), nullptr) != REFL_OK;
    panel_.say(failed ? refl_last_error()->message : "Saved " + file_, failed);
    if (!failed)
        saved_revision_ = refl_history_revision(panel_.history());
    return !failed;
}

bool Editor::confirm_leaving(bool closing)
{
    if (closing && panel_.commit() && is_saved())
        return true;
    if (closing)
        ImGui::OpenPopup("leave");
    if (!ImGui::BeginPopupModal("leave", nullptr,
                                ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoTitleBar))
        return false;
    ImGui::Text("Save the changes to %s?", file_.c_str());
    const bool saves = ImGui::Button("Save");
    ImGui::SameLine();
    const bool discards = ImGui::Button("Discard");
    ImGui::SameLine();
    if (ImGui::Button("Cancel") || saves)
        ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return discards || (saves && save());
}

/* ---- The view ---- */

/// An emitter's colours spread over the life of a spark, which fades at its end.
static ImU32 color_at(const Colors &colors, float age)
{
    const float alpha = std::min(1.0f, 3 * (1 - age));
    if (colors.count == 0)
        return ImColor(1.0f, 1.0f, 1.0f, alpha);
    const float along = age * static_cast<float>(colors.count - 1), mix = along - std::floor(along);
    const auto index = static_cast<size_t>(along);
    const Color from = colors.items[index],
                to = colors.items[std::min(index + 1, colors.count - 1)];
    const auto blend = [&](float a, float b) { return (a + (b - a) * mix) / 255; };
    return ImColor(blend(from.r, to.r), blend(from.g, to.g), blend(from.b, to.b), alpha);
}

/// A drop with a round head, whose tail grows with its speed.
static void draw_spark(const Spark &spark, ImVec2 head, float metre, ImU32 color)
{
    const float radius = spark.size * (0.7f + 0.5f * spark.age) * metre / 28;
    const float heading = std::atan2(-spark.velocity.y, spark.velocity.x);
    const float tail = radius + std::hypot(spark.velocity.x, spark.velocity.y) * metre *
                                    std::min(spark.age, 0.045f);
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    canvas->PathArcTo(head, radius, heading - 1.8f, heading + 1.8f, 4);
    canvas->PathLineTo({head.x - tail * std::cos(heading), head.y - tail * std::sin(heading)});
    canvas->PathFillConvex(color);
}

static void draw_grid(ImVec2 start, ImVec2 end, ImVec2 origin, float metre)
{
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    const ImU32 color = IM_COL32(255, 255, 255, 12);
    const int reach = static_cast<int>(std::max(end.x - start.x, end.y - start.y) / metre);
    for (int line = -reach; line <= reach; line++) {
        const float x = std::floor(origin.x + static_cast<float>(line) * metre);
        const float y = std::floor(origin.y - static_cast<float>(line) * metre);
        canvas->AddRectFilled({x, start.y}, {x + 1, end.y}, color);
        canvas->AddRectFilled({start.x, y}, {end.x, y + 1}, color);
    }
}

void Editor::draw_view(ImVec2 size)
{
    ImDrawList *canvas = ImGui::GetWindowDrawList();
    const ImVec2 start = ImGui::GetCursorScreenPos(), end = {start.x + size.x, start.y + size.y};
    const float metre = std::max(size.y / 11, 1.0f);
    const ImVec2 origin = {start.x + size.x / 2, end.y - metre / 2};
    const auto place = [&](Vec2 at) {
        return ImVec2(origin.x + at.x * metre, origin.y - at.y * metre);
    };
    canvas->AddRectFilled(start, end, ImColor(scene_.sky.r, scene_.sky.g, scene_.sky.b),
                          ImGui::GetStyle().PopupRounding);
    ImGui::PushClipRect(start, end, true);
    draw_grid(start, end, origin, metre);
    for (size_t i = 0; i < scene_.emitters.count; i++) {
        const Emitter &emitter = scene_.emitters.items[i];
        ImGui::SetCursorScreenPos(start);
        ImGui::PushID(static_cast<int>(i));
        // A window's mesh holds only so many vertices, so each emitter has a window of its own.
        ImGui::BeginChild("sparks", size, false, ImGuiWindowFlags_NoInputs);
        for (int n = 0; n < emitter.alive; n++) {
            const Spark &spark = emitter.sparks.items[n];
            draw_spark(spark, place(spark.position), metre, color_at(emitter.colors, spark.age));
        }
        ImGui::EndChild();
        draw_handle(i, place(emitter.position), metre);
        ImGui::PopID();
    }
    ImGui::PopClipRect();
}

/// Selects an emitter and moves it, as an edit that the panel can undo.
void Editor::draw_handle(size_t index, ImVec2 at, float metre)
{
    const float radius = 1.8f * ImGui::GetFontSize();
    ImGui::SetCursorScreenPos({at.x - radius, at.y - radius});
    ImGui::InvisibleButton("handle", {2 * radius, 2 * radius});
    const bool is_lit = selected_ == index || ImGui::IsItemHovered();
    ImGui::GetWindowDrawList()->AddCircle(
        at, radius, ImGui::GetColorU32(ImGuiCol_CheckMark, is_lit ? 1 : 0.3f), 0, radius / 20);
    if (!ImGui::IsItemActive())
        return;
    selected_ = index;
    const ImVec2 moved = ImGui::GetIO().MouseDelta;
    if (ImGui::IsItemActivated() || (moved.x == 0 && moved.y == 0))
        return;
    Vec2 to = scene_.emitters.items[index].position;
    to.x = std::round((to.x + moved.x / metre) * 100) / 100;
    to.y = std::round((to.y - moved.y / metre) * 100) / 100;
    panel_.write("Move", path_of(index) + ".position", refl_value_of(refl_ref_of(Vec2, &to)));
}
