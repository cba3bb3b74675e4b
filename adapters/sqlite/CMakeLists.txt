include(dependencies.cmake)

add_library(karst_sqlite STATIC
    blob_reader.cpp side_files.cpp database.cpp log_check.cpp mirror.cpp open_save.cpp
    overwrite_check.cpp save_file.cpp save_file_monitor.cpp sqlite_storage.cpp writer_lock.cpp)
karst_library(sqlite REQUIRES sqlite3)
target_include_directories(karst_sqlite PRIVATE ../disk/private)
target_link_libraries(karst_sqlite PRIVATE SQLite::SQLite3 Threads::Threads)
