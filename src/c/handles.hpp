#pragma once

#include <memory>
#include <optional>

#include <karst/fields.hpp>

#include "c/calls.hpp"

namespace karst::c_api {

/// What a host has brought, and the options that point to it.
struct Hosted {
    explicit Hosted(const karst_world_def& def);

    std::unique_ptr<Storage> storage;
    std::unique_ptr<JobSystem> jobs;
    std::unique_ptr<Physics> physics;
    WorldOptions options;
};

void hand_over(const MeshBatch& batch, const karst_piece_sink& sink);
void apply_settings(const FieldRef& def, const karst_setting* settings, std::size_t count);
VolumeDef volume_of(const karst_volume_def& def);
DiggerDef digger_of(const karst_digger_def& def);
ToolRequest request_of(const karst_tool_request* given);

}  // namespace karst::c_api

// NOLINTBEGIN(readability-identifier-naming)
struct karst_world {
    karst::c_api::Hosted hosted;
    std::optional<karst::World> own;
    karst::World* world = nullptr;  ///< That one, or a client's.
};

struct karst_digger {
    karst::Digger digger;
};

struct karst_model {
    std::shared_ptr<const karst::TriangleMesh> mesh;
    std::shared_ptr<const karst::Skin> skin;
};
// NOLINTEND(readability-identifier-naming)

namespace karst::c_api {

inline World& world_of(const karst_world* handle) { return *need(handle, "the world").world; }

}  // namespace karst::c_api
