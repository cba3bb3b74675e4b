#pragma once

#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

/// Selects by click, and moves or turns the selection by its handles.
class Gizmo final : public Tool {
public:
    enum class Mode { move, turn };
    Gizmo(EditorContext& context, Mode mode) : context_(context), mode_(mode) {}

    void hover(const Pointer* pointer) override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer, double seconds) override;
    void release() override;
    void show(const ViewportOverlay& lens, DebugDraw& sketch) const override;
    void options() override;
    std::string hint() const override;

private:
    /// After the three axes: it slides over the ground.
    static constexpr int middle = 3;
    struct Grip {
        SceneItem thing;
        Transform now;
        ImVec2 pressed_at;
        std::optional<double> start;
        std::string readout;
    };

    const SceneItem* handled() const;
    /// Metres along the held axis, or degrees about it.
    std::optional<double> measure(const Pointer& pointer, WorldPos centre) const;
    void slide(const Pointer& pointer, Grip& grip);

    EditorContext& context_;
    Mode mode_;
    int handle_ = -1;
    std::optional<Grip> grip_;
};

/// Null if there is nothing under the pointer.
const SceneItem* pick(EditorContext& context, const Pointer& pointer);
/// Marks the things that have no rock, and the selection if `outlines`.
void show_things(const EditorContext& context, const ViewportOverlay& lens, bool outlines);

}  // namespace karst::sandbox::edit
