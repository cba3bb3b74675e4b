include(dependencies.cmake)

add_library(karst_postgres STATIC
    address.cpp connection.cpp fenced_commit.cpp lease_renewer.cpp parameters.cpp platform.cpp
    pooler_check.cpp postgres_storage.cpp)
karst_library(postgres REQUIRES libpq)
target_link_libraries(karst_postgres PRIVATE PkgConfig::libpq Threads::Threads)
