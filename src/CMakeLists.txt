find_package(hwy REQUIRED)
find_package(Threads REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(karst
    core/bytes.cpp
    core/checks.cpp
    core/hash.cpp
    core/maths.cpp
    core/noise.cpp
    core/thread_pool.cpp
    field/base.cpp
    field/census.cpp
    field/channels.cpp
    field/chunk.cpp
    field/chunk_codec.cpp
    field/frame.cpp
    field/grid.cpp
    field/materials.cpp
    field/palette.cpp
    field/ray_cast.cpp
    field/sampling.cpp
    field/solid.cpp
    field/solid_distance.cpp
    ground/block_base.cpp
    ground/fill_columns.cpp
    ground/heightmap_codec.cpp
    ground/make_base.cpp
    ground/mapped_heights.cpp
    ground/presets.cpp
    ground/terrain_base.cpp
    edit/apply.cpp
    edit/brush_noise.cpp
    edit/brush_pass.cpp
    edit/clay.cpp
    edit/combine.cpp
    edit/draft.cpp
    edit/edit_codec.cpp
    edit/sculpt.cpp
    edit/smooth_dig.cpp
    edit/stroke.cpp
    edit/stroke_codec.cpp
    edit/voxel_edit.cpp
    mesh/contour.cpp
    mesh/materials.cpp
    mesh/mesher.cpp
    save/format.cpp
    save/stored_layout.cpp
    volume/base_cache.cpp
    volume/chunk_store.cpp
    volume/queries.cpp
    volume/saver.cpp
    volume/volume_set.cpp
    volume/volume_state.cpp
    stream/coverage.cpp
    stream/piece_source.cpp
    stream/round.cpp
    stream/streamer.cpp
    stream/viewers.cpp
    stream/whole_surface.cpp
    rules/diggers.cpp
    rules/editor.cpp
    rules/resolve.cpp
    rules/shapes.cpp
    net/client_side.cpp
    net/feed.cpp
    net/protocol.cpp
    net/server_side.cpp
    api/client.cpp
    api/digger.cpp
    api/server.cpp
    api/volume.cpp
    api/world.cpp
    api/world_parts.cpp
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
