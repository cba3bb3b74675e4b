#include <karst/import.hpp>

#include "files.hpp"
#include "png_reader.hpp"

namespace karst {

Result<Heightmap> read_heightmap(const std::filesystem::path& file) {
    auto stream = formats::open_to_read(file);
    Result<Heightmap> map = stream ? formats::read_png(*stream) : stream.error();
    if (map) return map;
    return Error{map.error().code, "cannot read the heightmap " + formats::in_quotes(file) + ": " +
                                       map.error().message};
}

}  // namespace karst
