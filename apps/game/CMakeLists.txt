find_package(fmt REQUIRED)

add_library(karst_game
    event_log.cpp
    footing.cpp
    generators.cpp
    hosted_world.cpp
    joined_session.cpp
    land.cpp
    last_save.cpp
    local_session.cpp
    mesh_ground.cpp
    names.cpp
    place_message.cpp
    save_place.cpp
    served_session.cpp
    session.cpp
    speed_limit.cpp
    walker.cpp)
karst_target(karst_game)
target_include_directories(karst_game PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(karst_game
    PUBLIC Karst::karst Karst::postgres Karst::quic Karst::scene Karst::sqlite
    PRIVATE fmt::fmt)
