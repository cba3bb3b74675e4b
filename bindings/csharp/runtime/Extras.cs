// What the generator cannot tell from the headers.
using System;

namespace Karst
{
    public static partial class Library
    {
#if KARST_STATIC
        internal const string FileName = "__Internal";
#else
        internal const string FileName = "karst";
#endif

        /// <summary>
        /// Gets the exception of a callback that no call can throw, as on a worker thread. With no
        /// handler it is written to standard error.
        /// </summary>
        public static event Action<Exception> CallbackFailed;

        internal static void OnCallbackFailed(Exception error)
        {
            try
            {
                (CallbackFailed ?? Console.Error.WriteLine)(error);
            }
            catch (Exception second)
            {
                // It must not unwind through native code either.
                Console.Error.WriteLine(second);
            }
        }
    }

    public sealed partial class World
    {
        /// <summary>Like <see cref="Data"/>, but gives null if the key has no data.</summary>
        public byte[] DataOrNull(string key)
        {
            try
            {
                return Data(key);
            }
            catch (KarstException error) when (error.Status == Status.NotFound)
            {
                return null;
            }
        }
    }

    public sealed partial class Digger
    {
        // A server's player keeps their rules after this handle has gone.
        internal override void Retain(string purpose, object[] used)
        {
            if (Parent is Server) Parent.Retain(purpose + Player().Author, used);
            else base.Retain(purpose, used);
        }
    }

    public sealed partial class Amounts
    {
        /// <summary>Sums the voxels of one material, or with null of all.</summary>
        public long Voxels(string material = null) => Library.TotalVoxels(this, material);
    }
}
