find_package(hwy REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(karst
    core/bytes.cpp
    core/checks.cpp
    core/closest.cpp
    core/hash.cpp
    core/maths.cpp
    core/noise.cpp
    core/thread_pool.cpp
    field/base.cpp
    field/body_cast.cpp
    field/census.cpp
    field/channels.cpp
    field/chunk.cpp
    field/chunk_bits.cpp
    field/chunk_codec.cpp
    field/coarsen.cpp
    field/facets.cpp
    field/frame.cpp
    field/grid.cpp
    field/lost_detail.cpp
    field/materials.cpp
    field/model.cpp
    field/palette.cpp
    field/ray_cast.cpp
    field/rock_view.cpp
    field/sampling.cpp
    field/sides.cpp
    field/solid.cpp
    field/solid_distance.cpp
    field/voxel_set.cpp
    ground/band_distances.cpp
    ground/block_base.cpp
    ground/buried_faces.cpp
    ground/complete.cpp
    ground/copy_ground.cpp
    ground/crossings.cpp
    ground/dressing.cpp
    ground/fill_columns.cpp
    ground/generated_base.cpp
    ground/grid_mesh.cpp
    ground/height_lattice.cpp
    ground/heightmap_codec.cpp
    ground/heights.cpp
    ground/inside.cpp
    ground/make_base.cpp
    ground/mapped_heights.cpp
    ground/mesh_base.cpp
    ground/octaves.cpp
    ground/plain_meshes.cpp
    ground/point_generator.cpp
    ground/presets.cpp
    ground/rim_tree.cpp
    ground/terrain_base.cpp
    ground/thicken.cpp
    ground/tunnels.cpp
    ground/underground_base.cpp
    ground/veins.cpp
    ground/voxelize.cpp
    ground/winding.cpp
    edit/apply.cpp
    edit/brush_noise.cpp
    edit/brush_pass.cpp
    edit/clay.cpp
    edit/combine.cpp
    edit/detach.cpp
    edit/draft.cpp
    edit/edit_codec.cpp
    edit/hardness.cpp
    edit/islands.cpp
    edit/paint.cpp
    edit/record.cpp
    edit/request_checks.cpp
    edit/sculpt.cpp
    edit/smooth_dig.cpp
    edit/stroke.cpp
    edit/stroke_codec.cpp
    edit/voxel_edit.cpp
    mesh/contour.cpp
    mesh/conventions.cpp
    mesh/cube_cases.cpp
    mesh/leaves.cpp
    mesh/march.cpp
    mesh/materials.cpp
    mesh/mesher.cpp
    mesh/seam.cpp
    mesh/seam_vertex.cpp
    save/aside.cpp
    save/asset.cpp
    save/catalogue.cpp
    save/chunk_index.cpp
    save/format.cpp
    save/leases.cpp
    save/memory_storage.cpp
    save/pager.cpp
    save/stored_layout.cpp
    save/tally.cpp
    save/transfer.cpp
    volume/base_cache.cpp
    volume/blueprint.cpp
    volume/body_queries.cpp
    volume/chunk_store.cpp
    volume/coarse_levels.cpp
    volume/foliage_checks.cpp
    volume/plant_codec.cpp
    volume/plant_list.cpp
    volume/queries.cpp
    volume/query_filter.cpp
    volume/ray_queries.cpp
    volume/volume_set.cpp
    volume/volume_state.cpp
    stream/coverage.cpp
    stream/eye.cpp
    stream/lane.cpp
    stream/piece_source.cpp
    stream/readiness.cpp
    stream/round.cpp
    stream/scenery.cpp
    stream/showcase.cpp
    stream/sight.cpp
    stream/stale_pieces.cpp
    stream/streamer.cpp
    stream/viewers.cpp
    stream/welder.cpp
    stream/whole_surface.cpp
    persist/account.cpp
    persist/batch.cpp
    persist/edits_codec.cpp
    persist/inspection.cpp
    persist/migration.cpp
    persist/overlay.cpp
    persist/residence.cpp
    persist/roster.cpp
    persist/saver.cpp
    persist/stored_volume.cpp
    foliage/claim.cpp
    foliage/foliage_stream.cpp
    foliage/footing.cpp
    foliage/planting.cpp
    foliage/plots.cpp
    foliage/sowing.cpp
    foliage/species.cpp
    rules/aim.cpp
    rules/change.cpp
    rules/characters.cpp
    rules/cues.cpp
    rules/damage.cpp
    rules/diggers.cpp
    rules/editor.cpp
    rules/fragments.cpp
    rules/history.cpp
    rules/journal.cpp
    rules/pace.cpp
    rules/permits.cpp
    rules/resolve.cpp
    rules/shapes.cpp
    rules/stamp_grid.cpp
    rules/stamps.cpp
    rules/strokes.cpp
    net/client_side.cpp
    net/feed.cpp
    net/protocol.cpp
    net/server_side.cpp
    api/client.cpp
    api/digger.cpp
    api/server.cpp
    api/volume.cpp
    api/world.cpp
    api/world_edits.cpp
    api/world_foliage.cpp
    api/world_parts.cpp
    api/world_queries.cpp
    api/world_saves.cpp
    api/world_volumes.cpp
)
add_library(Karst::karst ALIAS karst)
karst_target(karst)
target_include_directories(karst PUBLIC ${PROJECT_SOURCE_DIR}/include PRIVATE .)
target_include_directories(karst SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(karst PRIVATE hwy::hwy Threads::Threads)

# What tests and benchmarks need to reach the private headers.
add_library(karst_private INTERFACE)
target_include_directories(karst_private INTERFACE .)
target_link_libraries(karst_private INTERFACE karst hwy::hwy)

# The kernels keep vectors in structs, which those of SVE and RVV have no size for; such CPUs get
# NEON or plain code.
target_compile_definitions(karst PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# Many loops over voxels are plain C++, and GCC vectorizes and unrolls those only at this level.
target_compile_options(karst PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<NOT:$<CONFIG:Debug>>>:-O3>)
