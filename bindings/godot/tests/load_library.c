#include <windows.h>

int main(int count, char** arguments) {
    HMODULE library = count == 2 ? LoadLibraryA(arguments[1]) : NULL;
    return library != NULL && GetProcAddress(library, "karst_godot_init") != NULL ? 0 : 1;
}
