find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(microhttpd REQUIRED IMPORTED_TARGET libmicrohttpd)

add_executable(karst-cli
    bake.cpp
    bot.cpp
    bots.cpp
    cache_verbs.cpp
    combined_transport.cpp
    command_loop.cpp
    inspect.cpp
    line_editor.cpp
    line_reader.cpp
    main.cpp
    metrics_endpoint.cpp
    options.cpp
    platform_posix.cpp
    save_copy.cpp
    save_kept.cpp
    save_verbs.cpp
    web_listener.cpp)
karst_target(karst-cli)
set_target_properties(karst-cli PROPERTIES OUTPUT_NAME karst)

target_link_libraries(karst-cli PRIVATE
    karst_console Karst::import Karst::websocket CLI11::CLI11 fmt::fmt
    PkgConfig::libedit PkgConfig::microhttpd)
