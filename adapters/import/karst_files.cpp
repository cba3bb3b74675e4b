#include <karst/import.hpp>

#include "files.hpp"

namespace karst {
namespace {

namespace fs = std::filesystem;

/// The text that edits begin with, after its length.
constexpr std::string_view signature = "\013karst edits";

// Known by its companions and not by its bytes, because to open and close one of these files would
// drop the locks that SQLite holds on it in this process.
Result<> check_not_of_a_save(const fs::path& file) {
    std::error_code ignored;
    std::u8string name = fs::weakly_canonical(file, ignored).u8string();
    if (name.ends_with(u8"-shm") || name.ends_with(u8"-lock")) name.erase(name.rfind(u8'-'));
    if (!fs::exists(name + u8"-shm", ignored)) return {};
    return Error{ErrorCode::not_allowed, "it is part of a save, not an edits file"};
}

Result<> check_replaceable(const fs::path& file) {
    if (Result<> apart = check_not_of_a_save(file); !apart) return apart;
    Result<std::ifstream> old = formats::open_to_read(file);
    if (!old) return old.error().code == ErrorCode::not_found ? Result<>() : old.error();
    std::string start(signature.size(), '\0');
    if (old->read(start.data(), std::ssize(start)) && start == signature) return {};
    return Error{ErrorCode::not_allowed, "it exists and is not an edits file; name a new file"};
}

}  // namespace

Result<> export_edits(const World& world, VolumeId volume, const std::filesystem::path& file) {
    const auto write = [&](std::ostream& out) -> Result<> {
        const Result<Bytes> edits = world.export_edits(volume);
        if (!edits) return edits.error();
        out.write(reinterpret_cast<const char*>(edits->data()), std::ssize(*edits));
        return {};
    };
    Result<> done = check_replaceable(file);
    if (done) done = formats::replace_file(file, write);
    if (done) return done;
    return formats::export_failure(file, done.error());
}

Result<EditResult> import_edits(World& world, VolumeId volume, const std::filesystem::path& file) {
    const Result<> apart = check_not_of_a_save(file);
    const Result<std::string> edits = apart ? formats::read_file(file) : apart.error();
    Result<EditResult> done =
        edits ? world.import_edits(volume, std::as_bytes(std::span(*edits))) : edits.error();
    if (done) return done;
    return Error{done.error().code,
                 "cannot import " + formats::in_quotes(file) + ": " + done.error().message};
}

}  // namespace karst
