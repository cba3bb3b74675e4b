find_package(SQLite3 REQUIRED)
find_package(Threads REQUIRED)
