#pragma once

#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

/// Adds, selects, moves and removes the tiles of the selected terrain, or else of the first.
class TileTool final : public Tool {
public:
    explicit TileTool(EditorContext& context) : context_(context) {}

    void hover(const Pointer* pointer) override;
    void press(const Pointer& pointer) override;
    void drag(const Pointer& /*pointer*/, double /*seconds*/) override {}
    void release() override;
    bool remove() override;
    void show(const ViewportOverlay& lens, DebugDraw& sketch) const override;
    void options() override;
    std::string hint() const override;

private:
    const SceneItem* terrain() const;
    /// Null until it is cut into tiles.
    const Tiling* tiling() const;
    void cut(const SceneItem& thing);
    void step(const std::string& label, const std::function<Result<>(World&, VolumeId)>& work);

    EditorContext& context_;
    std::vector<Tile> tiles_;
    std::optional<Tile> hovered_;
    double level_ = 0;  ///< Of the grid, above the volume's centre.
    TileId selected_;
    VolumeId volume_;
    bool is_dragging_ = false;
};

}  // namespace karst::sandbox::edit
