find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
