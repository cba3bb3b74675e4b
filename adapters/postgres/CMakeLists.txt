find_package(Threads REQUIRED)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)

add_library(karst_postgres STATIC
    address.cpp connection.cpp lease_keeper.cpp parameters.cpp platform.cpp postgres_storage.cpp)
add_library(Karst::postgres ALIAS karst_postgres)
karst_target(karst_postgres)
target_include_directories(karst_postgres PUBLIC include)
target_link_libraries(karst_postgres PUBLIC Karst::karst PRIVATE PkgConfig::libpq Threads::Threads)
