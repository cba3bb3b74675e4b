using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Karst
{
    // Holds all that one native call borrows, until it is disposed. A thread reuses its calls.
    sealed unsafe class Call : IDisposable
    {
        [ThreadStatic] static Call outermost;
        [ThreadStatic] static Call current;

        readonly List<IntPtr> memory = new List<IntPtr>();
        readonly List<GCHandle> pins = new List<GCHandle>();
        readonly List<Handle> handles = new List<Handle>();
        readonly List<Callbacks> lent = new List<Callbacks>();
        readonly List<object> kept = new List<object>();
        Call outer, inner;
        bool keeps;
        Exception failure;

        // The innermost call of this thread, or null.
        internal static Call Current => current;

        // If it `keeps`, native code may use its callbacks later, and the caller retains `Used`.
        internal static Call Begin(bool keeps)
        {
            if (current == null) current = outermost ?? (outermost = new Call());
            else current = current.inner ?? (current.inner = new Call { outer = current });
            current.keeps = keeps;
            return current;
        }

        public void Dispose()
        {
            foreach (IntPtr block in memory) Marshal.FreeHGlobal(block);
            foreach (GCHandle pin in pins) pin.Free();
            foreach (Handle handle in handles) handle.Leave();
            foreach (Callbacks callbacks in lent) callbacks.Dispose();
            memory.Clear();
            pins.Clear();
            handles.Clear();
            lent.Clear();
            kept.Clear();
            failure = null;
            current = outer;
        }

        // Any thread may report a callback's exception. The first is thrown by `Check`.
        internal void Fail(Exception error) =>
            Interlocked.CompareExchange(ref failure, error, null);

        internal void Check(Status status)
        {
            // A call that has made a handle must hand it over, or nobody could dispose it.
            if (failure != null && keeps && status == Status.Ok) Library.OnCallbackFailed(failure);
            else if (failure != null) ExceptionDispatchInfo.Capture(failure).Throw();
            if (status != Status.Ok)
                throw new KarstException(status, Raw.Text(Native.Functions.karst_last_error()));
        }

        internal object[] Used() => kept.ToArray();

        internal IntPtr Use(Handle handle)
        {
            if (handle == null) return IntPtr.Zero;
            IntPtr pointer = handle.Enter();
            handles.Add(handle);
            if (keeps) kept.Add(handle);
            return pointer;
        }

        // Gives the `user` by which native code finds these delegates during this call.
        internal IntPtr Lend(params Delegate[] slots)
        {
            var callbacks = new Callbacks(slots, this);
            lent.Add(callbacks);
            return callbacks.Id;
        }

        // The same, and also after this call if it keeps them.
        internal IntPtr Register(params Delegate[] slots)
        {
            if (!keeps) return Lend(slots);
            var callbacks = new Callbacks(slots, null);
            kept.Add(callbacks);
            return callbacks.Id;
        }

        internal void* Allocate(int count, int size)
        {
            if (count == 0) return null;
            IntPtr block = Marshal.AllocHGlobal(checked(count * size));
            memory.Add(block);
            return (void*)block;
        }

        internal void* Pin(Array array)
        {
            if (Raw.Length(array) == 0) return null;
            GCHandle pin = GCHandle.Alloc(array, GCHandleType.Pinned);
            pins.Add(pin);
            return (void*)pin.AddrOfPinnedObject();
        }

        internal byte* Text(string text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0)
                throw new ArgumentException("Text for Karst cannot hold a zero character.");
            int length = Encoding.UTF8.GetByteCount(text);
            var bytes = (byte*)Allocate(length + 1, 1);
            fixed (char* letters = text)
                Encoding.UTF8.GetBytes(letters, text.Length, bytes, length);
            bytes[length] = 0;
            return bytes;
        }

        internal byte** TextList(string[] texts)
        {
            var list = (byte**)Allocate(Raw.Length(texts), sizeof(byte*));
            for (int i = 0; i < Raw.Length(texts); ++i) list[i] = Text(texts[i]);
            return list;
        }

        internal Native.karst_bytes Bytes(byte[] bytes) =>
            Raw.Bytes((byte*)Pin(bytes), Raw.Length(bytes));

        internal Native.karst_bytes* BytesList(byte[][] parts)
        {
            var list = (Native.karst_bytes*)Allocate(Raw.Length(parts), sizeof(Native.karst_bytes));
            for (int i = 0; i < Raw.Length(parts); ++i) list[i] = Bytes(parts[i]);
            return list;
        }
    }
}
