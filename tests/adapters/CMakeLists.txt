find_package(assimp REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(SQLite3 REQUIRED)

foreach(package IN ITEMS draco GDAL meshoptimizer nlohmann_json)
    find_package(${package} REQUIRED)
endforeach()
karst_test(import_tests
    SOURCES
        import/elevation_test.cpp
        import/export_heightmap_test.cpp
        import/export_test.cpp
        import/exr_test.cpp
        import/mesh_test.cpp
        import/model_kinds_test.cpp
        import/png_test.cpp
        import/raw_test.cpp
        import/skin_test.cpp
        import/tiff_test.cpp
    LIBRARIES Karst::import assimp::assimp draco::draco GDAL::GDAL meshoptimizer::meshoptimizer
        nlohmann_json::nlohmann_json OpenEXR::OpenEXR)
target_include_directories(import_tests PRIVATE ${PROJECT_SOURCE_DIR}/adapters/import)

karst_test(quic_tests
    SOURCES quic/connecting_test.cpp quic/framing_test.cpp quic/messages_test.cpp
    LIBRARIES Karst::quic)
target_include_directories(quic_tests
    PRIVATE ${PROJECT_SOURCE_DIR}/adapters ${PROJECT_SOURCE_DIR}/adapters/network/private)

find_package(OpenSSL REQUIRED)
karst_test(websocket_tests
    SOURCES
        websocket/messages_test.cpp
        websocket/requests_test.cpp
        websocket/send_queue_test.cpp
        websocket/serve_test.cpp
        websocket/test_browser.cpp
    LIBRARIES Karst::websocket nlohmann_json::nlohmann_json OpenSSL::SSL)
target_include_directories(websocket_tests PRIVATE ${PROJECT_SOURCE_DIR}/adapters)
add_dependencies(websocket_tests karst-cli)

# Debian keeps PostgreSQL's own programs off the PATH.
find_program(KARST_INITDB initdb HINTS /usr/lib/postgresql/*/bin)
find_program(KARST_PGBOUNCER pgbouncer HINTS /usr/sbin)
add_library(karst_test_database INTERFACE)
target_compile_definitions(karst_test_database
    INTERFACE KARST_INITDB="${KARST_INITDB}" KARST_PGBOUNCER="${KARST_PGBOUNCER}")

karst_test(storage_tests
    SOURCES
        conformance_test.cpp
        postgres/deployment_test.cpp
        postgres/postgres_test.cpp
        sqlite/log_test.cpp
        sqlite/save_file_test.cpp
        sqlite/save_keeper_test.cpp
        sqlite/storage_test.cpp
    LIBRARIES Karst::postgres Karst::sqlite karst_test_database SQLite::SQLite3)

karst_test(recast_tests SOURCES recast/navigation_test.cpp LIBRARIES Karst::recast)

karst_test(bullet_tests
    SOURCES
        ../support/worlds.cpp
        bullet/floating_test.cpp
        bullet/forces_test.cpp
        bullet/fragments_test.cpp
        bullet/ground_test.cpp
        bullet/landing_test.cpp
        bullet/neighbours_test.cpp
        bullet/sinking_test.cpp
    LIBRARIES Karst::bullet PkgConfig::bullet)

karst_test(c_adapter_tests
    SOURCES c/files_test.cpp c/runtime_test.cpp
    LIBRARIES Karst::bullet Karst::import Karst::postgres Karst::quic Karst::recast Karst::scene
        Karst::sqlite Karst::websocket karst_test_database)
