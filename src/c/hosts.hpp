#pragma once

#include "c/handles.hpp"

// The host's functions, behind the interfaces of C++.

namespace karst::c_api {

/// Calls a function of the host's. A failure has the message that it set, or else one that begins
/// with `fallback`.
Result<> ask_host(const std::function<karst_status()>& call, const char* fallback);

std::shared_ptr<Storage> storage_of(const karst_storage* calls);
std::shared_ptr<Physics> physics_of(const karst_physics* calls);
Generators generators_of(const karst_generator* generators, std::size_t count);
Hosted hosted_by(const karst_world_def& def);

void hand_over(const MeshBatch& batch, const karst_piece_sink& sink);
void hand_over(const Piece& piece, karst_piece_fn take, void* user);

}  // namespace karst::c_api
