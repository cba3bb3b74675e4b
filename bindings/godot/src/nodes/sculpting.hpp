#pragma once

#include <karst/world.hpp>

#include "engine/class_info.hpp"

namespace karst::godot {

class VolumeNode;

/// Keeps what a designer sculpts in a volume's KarstSculpting resources, and those in files.
class Sculpting {
public:
    explicit Sculpting(VolumeNode& node) : node_(node) {}

    /// Null if there is none.
    std::shared_ptr<const Bytes> joined() const;

    /// Adds the volume to the editor's world with its sculpting, which moves to the new ground if
    /// that has changed.
    Result<VolumeId> add_volume(World& world, const VolumeDef& def);
    /// Brings the resources up to date, if the editor's world has changed the volume.
    void capture(const World& world);
    /// The same for the list of tiles.
    void keep_tiles(const World& world);
    /// For when the resources were replaced from outside.
    void forget();

    /// Gives each resource the file beside the scene that is due to it, before the scene is saved.
    /// True if any had another.
    bool assign_files();
    /// Call it after the scene is saved.
    void write_files();

private:
    /// Edits, and the ground that they were made on.
    struct Origin {
        VolumeDef def;
        Bytes edits;
    };

    VolumeNode& node_;
    std::shared_ptr<const Origin> origin_;
    /// By the hash of what they became on other ground. Moving edits loses detail, so it always
    /// starts from the origin, and undoing a change of ground gives them back exactly.
    std::map<std::size_t, std::shared_ptr<const Origin>> moved_;
    std::optional<VolumeDef> def_;           ///< Of the volume, while the world has it.
    std::optional<std::uint64_t> revision_;  ///< Of the volume, when the resources showed it.
    std::vector<std::string> files_;         ///< That it was loaded from, or has written.
};

void describe_sculpting(ClassList& classes);

}  // namespace karst::godot
