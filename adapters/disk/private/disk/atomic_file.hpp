#pragma once

#include <fstream>
#include <functional>
#include <random>
#include <string>
#include <string_view>

#include <karst/result.hpp>

#include "disk/platform.hpp"

// How the adapters and the programs write files. It is all inline, so that each adapter links
// alone. Errors give the cause only; the caller knows what to call the file.
namespace karst::disk {

/// `refuse` fails with not_allowed.
enum class IfExists { replace, refuse };
enum class Readers { anyone, owner };

/// Makes a file or a folder under the name that it is given, which is in a folder of its own.
using MakeDraft = std::function<Result<>(const std::filesystem::path& draft)>;

inline Result<> as_result(const std::error_code& failure) {
    return failure ? Error{ErrorCode::io, failure.message()} : Result<>();
}

inline Error last_error() { return {ErrorCode::io, std::generic_category().message(errno)}; }

/// Whether anything has the name, even a link that leads nowhere.
inline bool is_taken(const std::filesystem::path& name) {
    std::error_code ignored;
    return std::filesystem::exists(std::filesystem::symlink_status(name, ignored));
}

/// Renames, but fails with not_allowed where that would replace something.
inline Result<> move_to_new(const std::filesystem::path& from, const std::filesystem::path& to) {
    // Unlike renaming, linking never replaces. Folders, and some file systems, have no links.
    std::error_code failure;
    std::filesystem::create_hard_link(from, to, failure);
    if (!failure) {
        std::filesystem::remove(from, failure);
    } else if (is_taken(to)) {
        return Error{ErrorCode::not_allowed, "it exists; name a new file"};
    } else {
        std::filesystem::rename(from, to, failure);
    }
    return as_result(failure);
}

/// A folder that did not exist before, so that all in it is Karst's own to remove.
class DraftFolder {
public:
    explicit DraftFolder(const std::filesystem::path& parent) {
        std::random_device random;
        std::filesystem::path name;
        do {
            name = parent / ("karst-" + std::to_string(random()) + ".partial");
        } while (!std::filesystem::create_directory(name, failure_) &&
                 (!failure_ || failure_ == std::errc::file_exists));
        if (!failure_) path_ = name;
    }
    DraftFolder(const DraftFolder&) = delete;
    DraftFolder& operator=(const DraftFolder&) = delete;
    ~DraftFolder() {
        std::error_code ignored;
        if (!path_.empty()) std::filesystem::remove_all(path_, ignored);
    }

    const std::error_code& failure() const { return failure_; }
    const std::filesystem::path& path() const { return path_; }

private:
    std::error_code failure_;
    std::filesystem::path path_;
};

/// Syncs a file, or a folder and all that is in it.
inline std::error_code sync_tree(const std::filesystem::path& path) {
    std::error_code failure;
    if (std::filesystem::is_directory(path, failure)) {
        for (std::filesystem::directory_iterator entry(path, failure), end;
             !failure && entry != end; entry.increment(failure)) {
            if (!entry->is_symlink(failure)) failure = sync_tree(entry->path());
            if (failure) break;
        }
    }
    return failure ? failure : sync(path);
}

/// The absolute name to write. Through a link, it is the file at the far end that is replaced.
inline Result<std::filesystem::path> target_of(const std::filesystem::path& file,
                                               IfExists if_exists) {
    namespace fs = std::filesystem;
    std::error_code failure;
    fs::path target = fs::absolute(file, failure);
    if (!failure && if_exists == IfExists::replace) target = fs::weakly_canonical(target, failure);
    if (failure) return as_result(failure).error();
    if (if_exists == IfExists::replace && fs::exists(target, failure) &&
        !fs::is_regular_file(target, failure)) {
        return Error{ErrorCode::invalid_argument, "it is a folder or a device; name a file"};
    }
    if (fs::is_directory(target.parent_path(), failure)) return target;
    if (failure == std::errc::permission_denied) return as_result(failure).error();
    const std::u8string folder = target.parent_path().u8string();
    return Error{ErrorCode::not_found,
                 "there is no folder \"" + std::string(folder.begin(), folder.end()) + '"'};
}

/// Gives `file` all that `make` produces, so that it survives a power cut, or leaves it as it was.
inline Result<> write_atomically(const std::filesystem::path& file, IfExists if_exists,
                                 const MakeDraft& make, Readers readers = Readers::anyone) {
    namespace fs = std::filesystem;
    const Result<fs::path> target = target_of(file, if_exists);
    if (!target) return target.error();
    const DraftFolder folder(target->parent_path());
    std::error_code failure = folder.failure();
    if (failure) return as_result(failure);
    // A file system that has no permissions still takes the file.
    std::error_code ignored;
    if (readers == Readers::owner) fs::permissions(folder.path(), fs::perms::owner_all, ignored);
    const fs::path draft = folder.path() / "draft";
    if (Result<> made = make(draft); !made) return made;
    if (readers == Readers::owner) {
        fs::permissions(draft, fs::perms::owner_read | fs::perms::owner_write, ignored);
    } else if (const fs::file_status old = fs::status(*target, ignored); fs::is_regular_file(old)) {
        fs::permissions(draft, old.permissions(), ignored);
    }
    failure = sync_tree(draft);
    if (failure) return as_result(failure);
    if (if_exists == IfExists::replace) {
        fs::rename(draft, *target, failure);
    } else if (Result<> moved = move_to_new(draft, *target); !moved) {
        return moved;
    }
    return as_result(failure ? failure : sync(target->parent_path()));
}

/// For a draft, or a file within one.
inline Result<> fill_draft(const std::filesystem::path& draft,
                           const std::function<Result<>(std::ostream&)>& write) {
    std::ofstream stream(draft, std::ios::binary);
    if (!stream) return last_error();
    if (Result<> written = write(stream); !written) return written;
    stream.close();
    return stream ? Result<>() : last_error();
}

inline Result<> fill_draft(const std::filesystem::path& draft, std::string_view content) {
    return fill_draft(draft, [&](std::ostream& stream) {
        stream << content;
        return Result<>();
    });
}

inline Result<> write_file(const std::filesystem::path& file, IfExists if_exists,
                           std::string_view content, Readers readers = Readers::anyone) {
    const auto make = [&](const std::filesystem::path& draft) {
        return fill_draft(draft, content);
    };
    return write_atomically(file, if_exists, make, readers);
}

}  // namespace karst::disk
