find_package(SQLite3 REQUIRED)

add_library(karst_sqlite STATIC
    blob_reader.cpp database.cpp log_check.cpp save_file.cpp sqlite_storage.cpp writer_lock.cpp)
add_library(Karst::sqlite ALIAS karst_sqlite)
karst_target(karst_sqlite)
target_include_directories(karst_sqlite PUBLIC include)
target_link_libraries(karst_sqlite PUBLIC Karst::karst PRIVATE SQLite::SQLite3)
