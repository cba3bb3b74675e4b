find_package(hwy REQUIRED)
find_package(Threads REQUIRED)
