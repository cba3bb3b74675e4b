#pragma once

#include "editor/footing.hpp"

namespace karst::editor {

/// Things that were copied, with their sculpting. It outlasts their level.
class Clipboard {
public:
    static Result<Clipboard> copy(Level& level, Things things);

    bool has_ground() const;
    Bounds box() const { return box_around(things_); }
    /// The point that `paste` moves: the ground under their middle.
    WorldPos anchor() const { return anchor_; }

    /// One step, which gives the places of the new things. Unless `offset` is zero, those that
    /// stood on the ground stand on it there. The spawn takes the place of the level's.
    Result<std::vector<Place>> paste(Level& level, Vec3 offset) const;
    /// The same in the level that they are from, as it was then. Each copy follows its original in
    /// the text, and has its comments.
    Result<std::vector<Place>> duplicate(Level& level, Vec3 offset) const;

private:
    using Insert = std::function<Result<Place>(Document&, const SceneItem&)>;

    Result<std::vector<Place>> add(Level& level, const char* verb, Vec3 offset,
                                   const Insert& insert) const;
    std::vector<double> rises(Level& level, Things all, Vec3 offset) const;

    Document document_;
    std::filesystem::path file_;     ///< That the document's paths are relative to.
    std::vector<SceneItem> things_;  ///< In order of place, each volume with its sculpting.
    std::vector<SceneItem> source_;  ///< All things of their level.
    std::vector<std::optional<Footing>> footings_;
    WorldPos anchor_;
};

}  // namespace karst::editor
