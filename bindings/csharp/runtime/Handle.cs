using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Karst
{
    /// <summary>
    /// An object of Karst's, which lives until it is disposed. It has no finalizer, because a world
    /// must not be called from the finalizer's thread while the game uses it.
    /// </summary>
    public abstract class Handle : IDisposable
    {
        readonly object gate = new object();
        readonly bool isBorrowed;
        // The callbacks and the handles that native code may still use through this one.
        readonly Dictionary<string, object[]> retained = new Dictionary<string, object[]>();
        IntPtr pointer;
        GCHandle root;
        Handle lent;
        int calls;

        internal Handle(IntPtr pointer, Handle parent, object[] used)
        {
            this.pointer = pointer;
            Parent = parent;
            retained[""] = used;
            root = GCHandle.Alloc(this);
        }

        // For an object that lasts as long as its owner.
        internal Handle(IntPtr pointer, Handle owner)
        {
            this.pointer = pointer;
            Parent = owner;
            isBorrowed = true;
        }

        /// <summary>Whether it, or the handle that owns it, has been disposed.</summary>
        public bool IsDisposed => isBorrowed ? Parent.IsDisposed : pointer == IntPtr.Zero;

        internal Handle Parent { get; }

        /// <summary>Frees the object. It does nothing for one that another handle owns.</summary>
        /// <exception cref="InvalidOperationException">A call of it is running.</exception>
        public void Dispose()
        {
            IntPtr freed;
            lock (gate)
            {
                if (isBorrowed || IsDisposed) return;
                if (calls > 0)
                    throw new InvalidOperationException($"The {GetType().Name} is in use.");
                freed = pointer;
                pointer = IntPtr.Zero;
            }
            Destroy(freed);
            root.Free();
        }

        internal abstract void Destroy(IntPtr it);

        internal IntPtr Enter()
        {
            if (isBorrowed)
            {
                Parent.Enter();
                return pointer;
            }
            lock (gate)
            {
                if (IsDisposed) throw new ObjectDisposedException(GetType().Name);
                ++calls;
                return pointer;
            }
        }

        internal void Leave()
        {
            if (isBorrowed)
            {
                Parent.Leave();
                return;
            }
            lock (gate) --calls;
        }

        internal virtual void Retain(string purpose, object[] used)
        {
            lock (gate) retained[purpose] = used;
        }

        // A handle lends one object at most, and always the same.
        internal T Borrowed<T>(IntPtr it, Func<IntPtr, Handle, T> wrap) where T : Handle
        {
            return it == IntPtr.Zero ? null : (T)(lent ?? (lent = wrap(it, this)));
        }
    }
}
