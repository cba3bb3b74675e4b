#pragma once

#include <condition_variable>
#include <shared_mutex>
#include <thread>

#include <karst/sqlite.hpp>

#include "open_save.hpp"
#include "writer_lock.hpp"

namespace karst::sqlite {

/// Keeps an open save on the disk, whole and under a name, whatever is done to its files. It looks
/// at them around each write, and from a thread of its own. For any thread.
class SaveFileMonitor {
public:
    SaveFileMonitor(SaveName name, std::unique_ptr<WriterLock> lock, std::unique_ptr<OpenSave> save,
                    SaveFileLog log);
    ~SaveFileMonitor();

    /// `read` takes a BlobReader, and gives a Result.
    template <class Read>
    std::invoke_result_t<Read, BlobReader&> read(const Read& read) {
        const std::shared_lock lock(reopening_);
        if (!save_) return name_.failed_to("read", closed_);
        return read(save_->reader());
    }

    Result<> write(std::span<const Storage::Condition> conditions,
                   std::span<const Storage::Write> writes);

private:
    void watch_until_stopped();
    void fold_log();
    /// Succeeds if what is written next will be found by the next program. It logs a failure.
    Result<> keep_on_disk();
    Result<> mend();
    Result<> write_again();
    Result<> reopen(const std::filesystem::path& file);
    Error give_up();
    bool renew_lock();
    /// Logs it, unless it has just been logged.
    void tell(const std::string& line);

    const SaveFileLog log_;
    std::mutex writing_;
    /// Held alone, and with `writing_`, to change `name_`, `save_` and `closed_`.
    std::shared_mutex reopening_;
    SaveName name_;
    /// Of each name that the save has had, the present one last.
    std::vector<std::unique_ptr<WriterLock>> locks_;
    std::unique_ptr<OpenSave> save_;
    Error closed_;  ///< Why there is no `save_`.
    std::string last_told_;
    bool was_written_ = false;  ///< Since the thread last looked.
    bool stopping_ = false;
    std::condition_variable stopped_;
    std::thread watcher_;  // Last, since it uses the others.
};

}  // namespace karst::sqlite
