#include <algorithm>
#include <array>
#include <stdexcept>
#include <tuple>

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfVersion.h>

#include "files.hpp"
#include "heightmap_readers.hpp"

namespace karst::formats {
namespace {

Error cut_off() { return damaged("it is cut off or damaged: a part of the EXR is missing"); }

/// OpenEXR allocates what the headers claim, so this walks through them first.
class HeaderScreen {
public:
    explicit HeaderScreen(std::istream& file) : file_(file), length_(length_of(file)) {}

    Result<> run() {
        file_.seekg(4);
        const std::int32_t version = take_number();
        if (!file_) return cut_off();
        if (Imf::isNonImage(version)) return Error{.message = "it is a deep EXR; save a flat one"};
        do {
            for (std::string name = take_text(); !name.empty(); name = take_text()) {
                if (auto sound = screen_attribute(name); !sound) return sound;
            }
        } while (Imf::isMultiPart(version) && file_.peek() > 0);
        return file_ ? Result<>() : cut_off();
    }

private:
    Result<> screen_attribute(const std::string& name) {
        const std::string type = take_text();
        const std::int32_t size = take_number();
        const std::streamoff end = file_.tellg() + std::streamoff{size};
        if (!file_ || size < 0 || end > length_) return cut_off();
        if (name == "dataWindow") {
            std::array<std::int64_t, 4> box{};
            for (std::int64_t& edge : box) edge = take_number();
            if (auto fits = check_sides(box[2] - box[0] + 1, box[3] - box[1] + 1); !fits)
                return fits;
        } else if (type == "tiledesc") {
            const auto [least, most] = std::minmax({take_number(), take_number()});
            if (least < 1 || most > Heightmap::max_side)
                return damaged("the EXR's tiles have no valid size");
        }
        file_.seekg(end);
        return {};
    }

    std::int32_t take_number() {
        std::uint32_t number = 0;
        for (int shift = 0; shift < 32; shift += 8) number |= (file_.get() & 0xffU) << shift;
        return static_cast<std::int32_t>(number);
    }

    std::string take_text() {
        std::array<char, 256> text{};
        file_.getline(text.data(), text.size(), '\0');
        return text.data();
    }

    std::istream& file_;
    std::streamoff length_;
};

class Source final : public Imf::IStream {
public:
    explicit Source(std::istream& file) : IStream("EXR"), file_(file) {}

    bool read(char* data, int size) override {
        if (!file_.read(data, size)) throw std::runtime_error("the file ends early");
        return true;
    }
    std::uint64_t tellg() override { return file_.tellg(); }
    void seekg(std::uint64_t place) override { file_.seekg(static_cast<std::streamoff>(place)); }
    void clear() override { file_.clear(); }

private:
    std::istream& file_;
};

/// Y, or else red, or else the first that is no alpha; those of no layer before the others.
std::string choose_channel(const Imf::ChannelList& channels) {
    std::vector<std::string> names;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        names.emplace_back(channel.name());
    }
    const auto rank = [](const std::string& name) {
        const std::string own = name.substr(name.rfind('.') + 1);
        return std::tuple(own == "A", own != "Y" && own != "R", own != name, own != "Y");
    };
    return names.empty() ? "" : std::ranges::min(names, {}, rank);
}

Result<HeightmapFile> decode(std::istream& file, const std::optional<Crop>& crop) {
    Source source(file);
    Imf::InputFile image(source, 0);
    if (!image.isComplete()) return cut_off();
    const std::string name = choose_channel(image.header().channels());
    const Imf::Channel* channel = image.header().channels().findChannel(name);
    if (channel == nullptr) return damaged("the EXR has no channel");
    const Imath::Box2i box = image.header().dataWindow();
    const std::int64_t columns = std::int64_t{box.max.x} - box.min.x + 1;
    const std::int64_t rows = std::int64_t{box.max.y} - box.min.y + 1;
    const Result<Crop> window = window_in(columns, rows, crop);
    if (!window) return window.error();

    HeightmapFile map{reserve_map(window->columns, window->rows), "exr",
                      channel->type == Imf::HALF ? 16 : 32};
    // No compression packs more rows into one block.
    constexpr int band = 256;
    std::vector<float> values;
    const int bottom = box.min.y + window->row + window->rows - 1;
    for (std::int64_t top = box.min.y + window->row; top <= bottom; top += band) {
        const Imath::Box2i part{
            {box.min.x, static_cast<int>(top)},
            {box.max.x, static_cast<int>(std::min<std::int64_t>(top + band - 1, bottom))}};
        values.resize((part.size().y + 1) * columns);
        Imf::FrameBuffer buffer;
        buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, values.data(), part));
        image.setFrameBuffer(buffer);
        image.readPixels(part.min.y, part.max.y);
        for (auto row = values.begin(); row != values.end(); row += columns) {
            std::transform(row + window->column, row + window->column + window->columns,
                           std::back_inserter(map.samples), to_sample);
        }
    }
    return map;
}

}  // namespace

Result<HeightmapFile> read_exr(std::istream& file, const std::optional<Crop>& crop) {
    if (auto sound = HeaderScreen(file).run(); !sound) return sound.error();
    try {
        return decode(file.seekg(0), crop);
    } catch (const std::exception& failure) {
        return damaged(std::string("the EXR is cut off or damaged (") + failure.what() + ")");
    }
}

}  // namespace karst::formats
