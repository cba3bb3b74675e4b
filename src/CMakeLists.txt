set(KARST_HIGHWAY_HEADERS "" CACHE PATH
    "Use Highway's headers in this folder alone, for the vectors that the compiler's flags allow")
if(KARST_HIGHWAY_HEADERS)
    find_package(Threads REQUIRED)
    add_library(hwy::hwy INTERFACE IMPORTED GLOBAL)
    target_include_directories(hwy::hwy INTERFACE ${KARST_HIGHWAY_HEADERS})
    target_compile_definitions(hwy::hwy INTERFACE HWY_COMPILE_ONLY_STATIC)
else()
    include(dependencies.cmake)
endif()
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

if(KARST_SHARED)
    add_library(karst SHARED)
else()
    add_library(karst STATIC)
endif()
target_sources(karst PRIVATE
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
    ground/complete_bounds.cpp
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
    ground/interior_base.cpp
    ground/make_base.cpp
    ground/map_parts.cpp
    ground/mapped_heights.cpp
    ground/mesh_base.cpp
    ground/objects.cpp
    ground/octaves.cpp
    ground/plain_meshes.cpp
    ground/point_generator.cpp
    ground/presets.cpp
    ground/remnant_base.cpp
    ground/rim_tree.cpp
    ground/skin_checks.cpp
    ground/step_grid.cpp
    ground/terrain_base.cpp
    ground/thicken.cpp
    ground/tiled_base.cpp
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
    mesh/outfit.cpp
    mesh/seam.cpp
    mesh/seam_vertex.cpp
    mesh/skin_map.cpp
    mesh/triangle_tree.cpp
    smoke/cloud_state.cpp
    smoke/clouds.cpp
    smoke/flood.cpp
    smoke/lattice.cpp
    smoke/settings.cpp
    smoke/spread.cpp
    smoke/views.cpp
    save/aside.cpp
    save/asset.cpp
    save/catalogue.cpp
    save/chunk_index.cpp
    save/format.cpp
    save/leases.cpp
    save/memory_storage.cpp
    save/pager.cpp
    save/skin_codec.cpp
    save/stored_layout.cpp
    save/tally.cpp
    save/transfer.cpp
    volume/base_cache.cpp
    volume/blueprint.cpp
    volume/body_queries.cpp
    volume/changes.cpp
    volume/chunk_store.cpp
    volume/coarse_levels.cpp
    volume/foliage_checks.cpp
    volume/past_ground.cpp
    volume/plant_codec.cpp
    volume/plant_list.cpp
    volume/queries.cpp
    volume/query_filter.cpp
    volume/ray_queries.cpp
    volume/reshape_log.cpp
    volume/retile.cpp
    volume/smoke_walls.cpp
    volume/volume_set.cpp
    volume/volume_state.cpp
    volume/wardrobe.cpp
    stream/coverage.cpp
    stream/entirety.cpp
    stream/eye.cpp
    stream/hole_book.cpp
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
    persist/pack.cpp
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
    rules/diggers_interiors.cpp
    rules/editor.cpp
    rules/history.cpp
    rules/interiors.cpp
    rules/journal.cpp
    rules/pace.cpp
    rules/permits.cpp
    rules/recording.cpp
    rules/resolve.cpp
    rules/shapes.cpp
    rules/stamp_grid.cpp
    rules/stamps.cpp
    rules/strokes.cpp
    rules/tiles.cpp
    bodies/bodies.cpp
    bodies/body_shape.cpp
    bodies/hulls.cpp
    bodies/wreckage.cpp
    net/arrivals.cpp
    net/asset_cache.cpp
    net/client_side.cpp
    net/courier.cpp
    net/delta.cpp
    net/far_changes.cpp
    net/feed.cpp
    net/holdings.cpp
    net/inlet.cpp
    net/map_feed.cpp
    net/news.cpp
    net/offer.cpp
    net/outlet.cpp
    net/poses.cpp
    net/predictor.cpp
    net/protocol.cpp
    net/referee.cpp
    net/replica.cpp
    net/rings.cpp
    net/rules_codec.cpp
    net/server_messages.cpp
    net/server_side.cpp
    net/shared_clock.cpp
    net/smoke_feed.cpp
    net/stock.cpp
    net/volume_feed.cpp
    api/client.cpp
    api/digger.cpp
    api/server.cpp
    api/smoke.cpp
    api/volume.cpp
    api/world.cpp
    api/world_edits.cpp
    api/world_foliage.cpp
    api/world_parts.cpp
    api/world_queries.cpp
    api/world_saves.cpp
    api/world_tiles.cpp
    api/world_volumes.cpp
    c/calls.cpp
    c/definitions.cpp
    c/edits.cpp
    c/events.cpp
    c/hosts.cpp
    c/multiplayer.cpp
    c/pieces.cpp
    c/smoke.cpp
    c/worlds.cpp
)
if(KARST_SHARED)
    set(cflags -DKARST_SHARED)
    karst_library(karst)
    target_compile_definitions(karst PUBLIC KARST_SHARED PRIVATE KARST_BUILDING)
    set_target_properties(karst PROPERTIES
        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    target_link_options(karst PRIVATE
        $<$<PLATFORM_ID:Linux>:LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map>)
else()
    karst_library(karst REQUIRES libhwy LIBS -lstdc++ -lm -pthread)
endif()
target_include_directories(karst PRIVATE .)
target_include_directories(karst SYSTEM PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(karst PRIVATE hwy::hwy Threads::Threads)

# What tests and benchmarks need to reach the private headers.
if(KARST_TESTS OR KARST_BENCH)
    add_library(karst_private INTERFACE)
    target_include_directories(karst_private INTERFACE .)
    target_link_libraries(karst_private INTERFACE karst hwy::hwy)
endif()

# The kernels keep vectors in structs, which those of SVE and RVV have no size for; such CPUs get
# NEON or plain code.
target_compile_definitions(karst PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")
# NEON needs no choice at run time, and with one GCC cannot make an array of Highway's vectors.
target_compile_definitions(karst PRIVATE TOOLCHAIN_MISS_SYS_AUXV_H)
# Many loops over voxels are plain C++, and GCC vectorizes and unrolls those only at this level.
target_compile_options(karst PRIVATE $<$<AND:$<CXX_COMPILER_ID:GNU,Clang>,$<NOT:$<CONFIG:Debug>>>:-O3>)
