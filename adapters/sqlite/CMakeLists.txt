include(dependencies.cmake)

add_library(karst_sqlite STATIC
    blob_reader.cpp database.cpp log_check.cpp save_file.cpp sqlite_storage.cpp writer_lock.cpp)
karst_library(sqlite REQUIRES sqlite3)
target_link_libraries(karst_sqlite PRIVATE SQLite::SQLite3)
