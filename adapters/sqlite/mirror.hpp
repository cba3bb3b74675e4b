#pragma once

#include "database.hpp"

namespace karst::sqlite {

/// A copy of an open save in a temporary file that has no name. It is all that remains of the save
/// if another program writes over its file.
class Mirror {
public:
    /// Null if it cannot be made. It copies the start of a save at once, and so all of a small one.
    static std::unique_ptr<Mirror> start(Database& source);
    Mirror(Database copy, Database& source);

    /// Copies the next few megabytes. It gives false if the save is too large, or on any failure.
    bool advance();
    /// Null until it is whole. Until then SQLite keeps it in step with the source's commits, and
    /// from then on the caller does.
    Database* whole() { return backup_ ? nullptr : &copy_; }

private:
    Database copy_;
    std::unique_ptr<sqlite3_backup, int (*)(sqlite3_backup*)> backup_;
};

}  // namespace karst::sqlite
