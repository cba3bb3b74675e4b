#pragma once

#include "blob_reader.hpp"
#include "disk/platform.hpp"
#include "mirror.hpp"
#include "overwrite_check.hpp"

namespace karst::sqlite {

/// A writer's connections to one file, which stay with that file whatever becomes of its name.
/// `reader` is for any thread, and the rest for one at a time. Errors give the cause only.
class OpenSave {
public:
    enum class State {
        in_place,
        moved,        ///< Its name now leads to another file, or to none.
        log_moved,    ///< The same of its log, or of the log's index.
        overwritten,  ///< It has been given other content.
    };

    /// The file must exist.
    static Result<std::unique_ptr<OpenSave>> open(const SaveName& name);
    OpenSave(const SaveName& name, Database writer, Database reader, Database reserved);
    ~OpenSave();

    BlobReader& reader() { return reader_; }
    bool is_damaged() const { return writer_met_damage_ || reader_.met_damage(); }
    State state();

    Result<> write(std::span<const Storage::Condition> conditions,
                   std::span<const Storage::Write> writes);
    /// Moves the log's commits into the file, and empties it. in_use while a reader needs the log.
    Result<> fold_log();
    Result<> compact();
    /// Takes their names from the log and its index, lest they be applied to another file.
    Result<> unlink_log() const;
    /// Starts its mirror, or goes on with it. One that has failed is not started again.
    void advance_mirror();
    /// Whether `copy_to` can give all of it.
    bool is_whole() { return whole() != nullptr; }
    /// Writes all of it to a new file.
    Result<> copy_to(const std::filesystem::path& file);

private:
    Result<> check(std::span<const Storage::Condition> conditions);
    Result<> commit(std::span<const Storage::Condition> conditions,
                    std::span<const Storage::Write> writes);
    Database* whole();

    std::filesystem::path file_;
    // In this order, so that the writer closes last, alone, and folds the log in.
    Database writer_;
    BlobReader reader_;
    /// Keeps out a writer that comes by another name, or past a lock file that has been deleted.
    Database reserved_;
    std::optional<disk::FileId> log_, index_;
    OverwriteCheck overwrite_check_;
    std::optional<std::unique_ptr<Mirror>> mirror_;  ///< Null once it has failed.
    bool writer_met_damage_ = false;
};

}  // namespace karst::sqlite
