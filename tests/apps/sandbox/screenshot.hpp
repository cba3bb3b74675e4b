#pragma once

#include <png.h>
#include <array>
#include <cstdint>

#include "apps/sandbox/fixture.hpp"
#include "support/paths.hpp"

namespace karst::test {

inline constexpr int width = 160;
inline constexpr int height = 120;
inline const std::string overlook = "camera 0 4 9\nlook 0 -4 -9\n";  // The origin is in the middle.

struct Colour {
    int red = 0, green = 0, blue = 0;
    bool is_sky() const { return blue >= green - 12 && blue > 150; }
    bool is_grass() const { return green > red && green > blue + 20; }
};

struct Shot {
    std::vector<std::uint8_t> rgb = std::vector<std::uint8_t>(std::size_t{width} * height * 3);

    /// The mean of the 8 by 8 pixels around a point.
    Colour around(int x, int y) const {
        std::array<int, 3> sum = {};
        for (int i = 0; i < 64 * 3; ++i) {
            sum[i % 3] += rgb[((y - 4 + i / 24) * width + x - 4) * 3 + i % 24];
        }
        return {sum[0] / 64, sum[1] / 64, sum[2] / 64};
    }
    Colour middle() const { return around(width / 2, height / 2); }
};

class Screenshot : public SandboxFixture {
protected:
    Finished run_sandbox(Words arguments, const std::string& script) const {
        write("script.karst", script);
        arguments.insert(arguments.begin(), {test::sandbox_path(), "--script", "script.karst",
                                             "--size", "160x120", "--screenshot", "shot.png"});
        return run(arguments);
    }

    Shot shoot(const Words& arguments, const std::string& script) const {
        const Finished finished = run_sandbox(arguments, script);
        EXPECT_EQ(finished.status, 0) << finished.errors;
        return take_picture();
    }

    Shot take_picture() const {
        Shot shot;
        png_image image = {};
        image.version = PNG_IMAGE_VERSION;
        png_image_begin_read_from_file(&image, (folder() / "shot.png").c_str());
        image.format = PNG_FORMAT_RGB;
        EXPECT_TRUE(image.width == width && image.height == height &&
                    png_image_finish_read(&image, nullptr, shot.rgb.data(), 0, nullptr) != 0)
            << image.width << " by " << image.height << ' ' << image.message;
        png_image_free(&image);
        std::filesystem::remove(folder() / "shot.png");
        return shot;
    }
};

}  // namespace karst::test
