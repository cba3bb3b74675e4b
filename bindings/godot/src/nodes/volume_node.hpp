#pragma once

#include <karst/world.hpp>

#include "engine/class_info.hpp"
#include "nodes/sculpting.hpp"

namespace karst::godot {

class WorldNode;

/// The Terrain::generator of every terrain that has a script's.
inline const std::string script_generator_name = "godot";

/// A KarstVolume of any kind: the definition of one volume of the KarstWorld above it.
class VolumeNode : public Instance {
public:
    static constexpr const char* class_name = "KarstVolume";

    /// What its world keeps about it. See VolumeSync.
    struct State {
        std::string name;           ///< In the world and in its save.
        VolumeId id;                ///< Zero while the world lacks it.
        gd::Transform3D transform;  ///< As the world last saw or set it.
        /// On a client: where the node was before it followed the server's volume.
        std::optional<gd::Transform3D> own_transform;
        std::string problem;
        std::uint64_t home = 0;   ///< The instance id of the world that `name` is in.
        bool is_defined = false;  ///< Whether the world has read its present properties.
        bool is_spawned = false;  ///< Whether it first came to a world that was running.
    };

    ~VolumeNode() override;

    /// Without its sculpting.
    Result<VolumeDef> define();
    /// Of the volume's centre, for the node's present transform.
    Transform place() const;
    /// Moves the node to where its volume is, as a rigid body.
    void follow(const Transform& centre);
    /// Whether the node has changed in a way that moving the volume cannot follow.
    bool is_reshaped() const;
    bool is_interior() const { return has("cavity"); }
    bool is_ground() const { return has("preset") || is_patch(); }
    bool is_patch() const { return has("ground"); }

    /// Null outside a KarstWorld.
    WorldNode* world() const;
    /// Prints it, and shows it as a configuration warning. Empty clears that.
    void report(const std::string& problem);

    void changed(const std::string& property) override;
    void notify(std::int64_t what) override;
    std::vector<std::string> warnings() const override;

    State state;
    Sculpting sculpting{*this};

private:
    Result<> define_terrain(VolumeDef& def) const;
    Result<> define_patch(VolumeDef& def) const;
    Result<> define_solid(VolumeDef& def);

    std::uint64_t world_ = 0;
    Vec3 centre_;  ///< Of the volume, from the node's origin, along its axes.
};

void describe_volumes(ClassList& classes);

}  // namespace karst::godot
