find_package(assimp REQUIRED)
find_package(SQLite3 REQUIRED)

karst_test(import_tests
    SOURCES import/export_test.cpp import/heightmap_test.cpp import/mesh_test.cpp
    LIBRARIES Karst::import assimp::assimp)

karst_test(quic_tests
    SOURCES quic/connecting_test.cpp quic/framing_test.cpp quic/messages_test.cpp
    LIBRARIES Karst::quic)
target_include_directories(quic_tests PRIVATE ${PROJECT_SOURCE_DIR}/adapters)

karst_test(sqlite_tests
    SOURCES sqlite/save_file_test.cpp sqlite/storage_test.cpp
    LIBRARIES Karst::sqlite SQLite::SQLite3)
