#pragma once

#include "editor/arranging.hpp"
#include "sandbox/edit/selecting.hpp"

namespace karst::sandbox::edit {

/// Selects, and moves, turns or scales the selection by its handles.
class Gizmo final : public Tool {
public:
    enum class Mode { move, turn, scale };
    Gizmo(EditorContext& context, Mode mode) : context_(context), selector_(context), mode_(mode) {}

    void hover(const Pointer* pointer) override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& pointer, double seconds) override;
    void release() override;
    void show(const ViewportOverlay& lens, DebugDraw& sketch) const override;
    void options() override;
    std::string hint() const override;

private:
    /// After the three axes: it slides over the ground, or scales evenly.
    static constexpr int middle = 3;
    struct Grip {
        std::vector<SceneItem> things;
        std::vector<Transform> now;
        Transform frame;  ///< Of the handles, when they were taken.
        Vec3 offset;
        ImVec2 pressed_at;
        std::optional<double> start;
        std::optional<editor::Landing> landing;
        editor::Scaling scaling;
        std::string readout;
    };

    /// Where the handles are; none if the selection has no use for them.
    std::optional<Transform> handles() const;
    /// Metres along the held axis, or degrees about it.
    std::optional<double> measure(const Pointer& pointer, const Transform& frame) const;
    void slide(const Pointer& pointer, Grip& grip);
    void scale(const Pointer& pointer, Grip& grip, double metres) const;

    EditorContext& context_;
    Selector selector_;
    Mode mode_;
    int handle_ = -1;
    std::optional<Grip> grip_;
};

}  // namespace karst::sandbox::edit
