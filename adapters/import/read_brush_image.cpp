#include <algorithm>

#include <karst/import.hpp>

namespace karst {
namespace {

using Texel = std::array<std::uint8_t, 4>;

int brightness_of(const Texel& texel) { return texel[0] + texel[1] + texel[2]; }

/// Brightness times opacity. Paint programs also draw a brush in black on nothing.
Heightmap weights_of(const Image& image) {
    const bool is_black = std::ranges::none_of(
        image.texels, [](const Texel& it) { return it[3] > 0 && brightness_of(it) > 0; });
    const bool is_opaque =
        std::ranges::all_of(image.texels, [](const Texel& it) { return it[3] == 255; });
    Heightmap map{image.columns, image.rows};
    map.samples.reserve(image.texels.size());
    for (const Texel& it : image.texels) {
        const int brightness = is_black && !is_opaque ? 765 : brightness_of(it);
        map.samples.push_back(static_cast<float>(brightness * it[3]));
    }
    return map;
}

/// Only opaque greys can have more than 8 bits that matter.
Result<Heightmap> read_weights(const std::filesystem::path& file) {
    const Result<Image> image = read_image(file);
    if (image && !std::ranges::all_of(image->texels, [](const Texel& it) {
            return it[0] == it[1] && it[1] == it[2] && it[3] == 255;
        }))
        return weights_of(*image);
    Result<HeightmapFile> map = read_heightmap(file, {.encoding = ColourEncoding::red});
    if (!map) return map.error();
    return Heightmap{map->columns, map->rows, std::move(map->samples)};
}

/// Each sample is the mean of those that it stands for.
Heightmap resized(const Heightmap& map, int columns, int rows) {
    Heightmap small{columns, rows};
    small.samples.reserve(static_cast<std::size_t>(columns) * static_cast<std::size_t>(rows));
    for (int row = 0; row < rows; ++row) {
        const int top = row * map.rows / rows;
        const int bottom = std::max((row + 1) * map.rows / rows, top + 1);
        for (int column = 0; column < columns; ++column) {
            const int left = column * map.columns / columns;
            const int right = std::max((column + 1) * map.columns / columns, left + 1);
            double sum = 0;
            for (int z = top; z < bottom; ++z) {
                for (int x = left; x < right; ++x)
                    sum += map.samples[static_cast<std::size_t>(z) * map.columns + x];
            }
            small.samples.push_back(static_cast<float>(sum / ((bottom - top) * (right - left))));
        }
    }
    return small;
}

}  // namespace

Result<Heightmap> read_brush_image(const std::filesystem::path& file) {
    constexpr int most = 1024;
    const Result<Heightmap> map = read_weights(file);
    if (!map) return map.error();
    const int longest = std::max({map->columns, map->rows, most});
    Heightmap image = resized(*map, std::max(map->columns * most / longest, 2),
                              std::max(map->rows * most / longest, 2));
    const float whole = std::ranges::max(image.samples);
    if (whole <= 0) {
        return Error{ErrorCode::invalid_argument,
                     "the image is all black or all clear, so a brush would do nothing with it"};
    }
    for (float& sample : image.samples) sample = std::max(sample, 0.0F) / whole;
    return image;
}

}  // namespace karst
