#pragma once

#include <map>

#include "adapters/import/heightmap_fixture.hpp"

namespace karst::test {

/// Writes TIFF from its specification, uncompressed, and as wrongly as a test likes.
class TiffWriter {
public:
    using Shorts = std::vector<std::uint16_t>;
    using Longs = std::vector<std::uint32_t>;
    using Doubles = std::vector<double>;

    enum Tag : std::uint16_t {
        width = 256,
        height = 257,
        bits = 258,
        compression = 259,
        photometric = 262,
        strip_offsets = 273,
        bands = 277,
        strip_rows = 278,
        strip_bytes = 279,
        planes = 284,
        palette = 320,
        tile_width = 322,
        tile_height = 323,
        tile_offsets = 324,
        tile_bytes = 325,
        format = 339,
        pixel_scale = 33550,
        tie_points = 33922,
        transformation = 34264,
        geo_keys = 34735,
        geo_doubles = 34736,
        no_data = 42113
    };

    TiffWriter(std::uint32_t columns, std::uint32_t rows, bool big_endian = false)
        : big_endian_(big_endian) {
        set(width, Longs{columns}).set(height, Longs{rows}).set(photometric, Shorts{1});
    }

    template <class T>
    TiffWriter& set(Tag tag, const std::vector<T>& values) {
        constexpr std::array<std::uint16_t, 9> type_by_size = {0, 2, 3, 0, 4, 0, 0, 0, 12};
        fields_[tag] = {type_by_size[sizeof(T)], static_cast<std::uint32_t>(values.size()),
                        packed(values, big_endian_)};
        return *this;
    }

    /// The next strip or tile. An empty one is left out of the file.
    template <class T>
    TiffWriter& add(const std::vector<T>& samples) {
        offsets_.push_back(samples.empty() ? 0 : static_cast<std::uint32_t>(8 + data_.size()));
        sizes_.push_back(static_cast<std::uint32_t>(samples.size() * sizeof(T)));
        data_ += packed(samples, big_endian_);
        const bool tiled = fields_.contains(tile_width);
        return set(tiled ? tile_offsets : strip_offsets, offsets_)
            .set(tiled ? tile_bytes : strip_bytes, sizes_)
            .set(bits, Shorts{8 * sizeof(T)})
            .set(format, Shorts{std::is_floating_point_v<T> ? 3
                                : std::is_signed_v<T>       ? 2
                                                            : 1});
    }

    std::string bytes() const {
        const auto number = [&](std::size_t value) {
            return packed(Longs{static_cast<std::uint32_t>(value)}, big_endian_);
        };
        const std::size_t values_at = 8 + data_.size() + 2 + 12 * fields_.size() + 4;
        std::string directory =
            packed(Shorts{static_cast<std::uint16_t>(fields_.size())}, big_endian_);
        std::string values;
        for (const auto& [tag, field] : fields_) {
            directory += packed(Shorts{tag, field.type}, big_endian_) + number(field.count);
            if (field.bytes.size() <= 4) {
                directory += field.bytes + std::string(4 - field.bytes.size(), '\0');
            } else {
                directory += number(values_at + values.size());
                values += field.bytes;
            }
        }
        return (big_endian_ ? "MM" : "II") + packed(Shorts{42}, big_endian_) +
               number(8 + data_.size()) + data_ + directory + number(0) + values;
    }

private:
    struct Field {
        std::uint16_t type = 0;
        std::uint32_t count = 0;
        std::string bytes;
    };

    bool big_endian_;
    std::map<Tag, Field> fields_;
    Longs offsets_, sizes_;
    std::string data_;
};

}  // namespace karst::test
