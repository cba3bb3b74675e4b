#include <karst/import.hpp>

#include "files.hpp"

namespace karst {
namespace {

namespace fs = std::filesystem;

struct FileKind {
    std::string_view signature;  ///< The text that it begins with, after its length.
    std::string_view name;
};
constexpr FileKind edits_kind{"\013karst edits", "an edits file"};
constexpr FileKind pack_kind{"\012karst pack", "a pack"};
constexpr FileKind stamp_kind{"\013karst stamp", "a stamp"};

// Known by its companions and not by its bytes, because to open and close one of these files would
// drop the locks that SQLite holds on it in this process.
Result<> check_not_of_a_save(const fs::path& file, const FileKind& kind) {
    std::error_code ignored;
    std::u8string name = fs::weakly_canonical(file, ignored).u8string();
    if (name.ends_with(u8"-shm") || name.ends_with(u8"-lock")) name.erase(name.rfind(u8'-'));
    if (!fs::exists(name + u8"-shm", ignored)) return {};
    return Error{ErrorCode::not_allowed, "it is part of a save, not " + std::string(kind.name)};
}

Result<> check_replaceable(const fs::path& file, const FileKind& kind) {
    if (Result<> apart = check_not_of_a_save(file, kind); !apart) return apart;
    Result<std::ifstream> old = formats::open_to_read(file);
    if (!old) return old.error().code == ErrorCode::not_found ? Result<>() : old.error();
    std::string start(kind.signature.size(), '\0');
    if (old->read(start.data(), std::ssize(start)) && start == kind.signature) return {};
    return Error{ErrorCode::not_allowed,
                 "it exists and is not " + std::string(kind.name) + "; name a new file"};
}

Result<> export_bytes(const fs::path& file, const FileKind& kind,
                      const std::function<Result<Bytes>()>& make) {
    const auto write = [&](std::ostream& out) -> Result<> {
        const Result<Bytes> bytes = make();
        if (!bytes) return bytes.error();
        out.write(reinterpret_cast<const char*>(bytes->data()), std::ssize(*bytes));
        return {};
    };
    Result<> done = check_replaceable(file, kind);
    if (done) done = formats::replace_file(file, write);
    if (done) return done;
    return formats::export_failure(file, done.error());
}

Error import_failure(const fs::path& file, const Error& error) {
    return {error.code, "cannot import " + formats::in_quotes(file) + ": " + error.message};
}

}  // namespace

Result<> export_edits(const World& world, VolumeId volume, const std::filesystem::path& file) {
    return export_bytes(file, edits_kind, [&] { return world.export_edits(volume); });
}

Task<> export_edits_task(const World& world, VolumeId volume, const std::filesystem::path& file) {
    return [file, make = world.export_edits_task(volume)] {
        return export_bytes(file, edits_kind, make);
    };
}

Result<> export_pack(const World& world, const std::filesystem::path& file,
                     const BakeOptions& options) {
    return export_bytes(file, pack_kind, [&] { return world.bake(options); });
}

Result<Bytes> read_edits(const std::filesystem::path& file) {
    const Result<> apart = check_not_of_a_save(file, edits_kind);
    const Result<std::string> text = apart ? formats::read_file(file) : apart.error();
    if (!text) return import_failure(file, text.error());
    const ByteView bytes = std::as_bytes(std::span(*text));
    return Bytes(bytes.begin(), bytes.end());
}

Result<> export_stamp(const RegionCopy& copy, const std::filesystem::path& file) {
    return export_bytes(file, stamp_kind, [&] { return copy.to_stamp(); });
}

Result<RegionCopy> read_stamp(const std::filesystem::path& file) {
    const Result<> apart = check_not_of_a_save(file, stamp_kind);
    const Result<std::string> text = apart ? formats::read_file(file) : apart.error();
    Result<RegionCopy> copy =
        text ? RegionCopy::from_stamp(std::as_bytes(std::span(*text))) : text.error();
    return copy ? copy : import_failure(file, copy.error());
}

Result<EditResult> import_edits(World& world, VolumeId volume, const std::filesystem::path& file) {
    const Result<Bytes> edits = read_edits(file);
    if (!edits) return edits.error();
    Result<EditResult> done = world.import_edits(volume, *edits);
    return done ? done : import_failure(file, done.error());
}

}  // namespace karst
