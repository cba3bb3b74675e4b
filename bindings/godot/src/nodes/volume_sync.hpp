#pragma once

#include <set>

#include "nodes/volume_node.hpp"

namespace karst::godot {

/// Keeps the volumes of a world of this machine's own as the nodes of a KarstWorld define them.
class VolumeSync {
public:
    explicit VolumeSync(const Instance& owner) : owner_(owner) {}

    // These five note a change, for the next `update`.
    void add(VolumeNode& node);
    void remove(VolumeNode& node);
    void redefine(VolumeNode& node);
    void move(VolumeNode& node);
    /// For a node that has left the tree, and is being freed.
    void forget(VolumeNode& node);

    /// Makes the world. In a game, a faulty volume is left out, and `storage` is then not used,
    /// since its edits in there would be set aside.
    Result<World> create(const std::vector<MaterialDef>& materials, const WaterDef& water,
                         WorldOptions& options);
    void update();
    /// `world` is that which `create` made, or null before it goes.
    void attach(World* world);
    /// Moves a volume's node to where physics or the server has put the volume.
    void follow_volume(const Volume& volume);

    /// That of the volume or of what it broke off; null if there is none.
    VolumeNode* node_of(const Volume& volume) const;
    VolumeNode* node_of(const World& world, VolumeId id) const;
    /// The KarstMaterial of that name in a volume's palette; null if there is none.
    const Instance* look_of(const Volume& volume, const std::string& material) const;
    const std::map<std::string, VolumeNode*>& nodes() const { return nodes_; }
    Generators generators() const;
    bool has_generator() const;

private:
    /// A node that has left the tree. It keeps its name, since it may come back.
    struct Absent {
        std::uint64_t node = 0;
        VolumeId volume;
    };
    /// A node that was freed while the world ran.
    struct Freed {
        gd::Transform3D transform;
        bool is_ground = false;
    };

    std::string name_of(const VolumeNode& node);
    /// Whether a node has that name. One that is about to be freed gives it up.
    bool is_taken(const std::string& name);
    /// Removes a volume from the world and the save.
    void discard(const std::string& name);
    Result<VolumeDef> define(VolumeNode& node);
    Layout define_all(const std::vector<MaterialDef>& materials);
    void place_in_editor(VolumeNode& node);
    Result<VolumeId> place_in_game(VolumeNode& node, const VolumeDef& def);
    void follow_node(VolumeNode& node);

    const Instance& owner_;
    World* world_ = nullptr;
    std::map<std::string, VolumeNode*> nodes_;
    std::set<std::string> changed_, moved_, discarded_;
    std::map<std::string, Absent> absent_;
    std::map<std::string, Freed> freed_;
    std::vector<VolumeId> gone_;
};

}  // namespace karst::godot
