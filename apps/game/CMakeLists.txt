find_package(fmt REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET libsodium>=1.0.18)

# Apart, so that the editor has it without a game.
add_library(karst_mesh_ground STATIC mesh_ground.cpp)
karst_target(karst_mesh_ground)
target_include_directories(karst_mesh_ground PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(karst_mesh_ground PUBLIC Karst::karst)

add_library(karst_game STATIC
    admission.cpp
    creatures.cpp
    default_save.cpp
    event_log.cpp
    generators.cpp
    keep_alive.cpp
    player_view.cpp
    guess_limiter.cpp
    remote_walker.cpp
    remote_players.cpp
    hosted_scene.cpp
    hosted_world.cpp
    joined_session.cpp
    known_players.cpp
    journals.cpp
    walkable_ground.cpp
    last_save.cpp
    loaded_ground.cpp
    local_session.cpp
    messages.cpp
    names.cpp
    own_files.cpp
    password_client.cpp
    password_exchange.cpp
    password_gate.cpp
    password_input.cpp
    predicted_walker.cpp
    client_session.cpp
    resource_guard.cpp
    save_log.cpp
    save_notices.cpp
    save_place.cpp
    served_session.cpp
    session.cpp
    shard_data.cpp
    spawn_places.cpp
    throwables.cpp
    tick_meter.cpp
    walker.cpp
    pathfinder.cpp)
karst_target(karst_game)
target_include_directories(karst_game
    PUBLIC ${PROJECT_SOURCE_DIR}/apps ${PROJECT_SOURCE_DIR}/adapters/disk/private)
target_link_libraries(karst_game
    PUBLIC Karst::karst Karst::bullet Karst::postgres Karst::quic Karst::recast Karst::scene Karst::sqlite
           karst_mesh_ground
    PRIVATE fmt::fmt PkgConfig::sodium)
