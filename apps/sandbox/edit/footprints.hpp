#pragma once

#include "sandbox/edit/tool.hpp"

namespace karst::sandbox::edit {

/// Ground has no mesh within another volume's rock, so a hidden thing would leave a hole. This
/// closes each with a patch in the ground's colour.
class Footprints {
public:
    /// The world must be free.
    void follow(EditorContext& context);
    void show(DebugDraw& sketch) const;

private:
    void add(const World& world, const SceneItem& thing, const QueryFilter& shown);

    std::pair<int, std::uint64_t> made_for_;  ///< The context's revision, and the world's hash.
    std::vector<DebugDraw::Stroke<3>> triangles_;
};

}  // namespace karst::sandbox::edit
