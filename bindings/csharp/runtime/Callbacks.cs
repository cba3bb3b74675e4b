using System;
using System.Collections.Generic;

namespace Karst
{
    // IL2CPP looks for an attribute of this name, in any namespace.
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    // The delegates behind one `user` pointer. That pointer is a number in a table, so a job that
    // runs after its world has been collected finds nothing, and not freed memory.
    sealed class Callbacks : IDisposable
    {
        static readonly Dictionary<long, WeakReference> Table =
            new Dictionary<long, WeakReference>();
        static int lastId;

        readonly Delegate[] slots;
        readonly Call call;
        List<object> retained;

        // `call` gets the exceptions, if the delegates are only lent to it.
        internal Callbacks(Delegate[] slots, Call call)
        {
            this.slots = slots;
            this.call = call;
            lock (Table)
            {
                do lastId = unchecked(lastId + 1);
                while (Table.ContainsKey(lastId));
                Id = (IntPtr)lastId;
                Table.Add(lastId, new WeakReference(this));
            }
        }

        ~Callbacks()
        {
            lock (Table) Table.Remove((long)Id);
        }

        internal IntPtr Id { get; }

        internal Delegate this[int slot] => slots[slot];

        public void Dispose()
        {
            lock (Table) Table.Remove((long)Id);
            GC.SuppressFinalize(this);
        }

        internal static Callbacks Find(IntPtr id)
        {
            lock (Table) return Table.TryGetValue((long)id, out WeakReference it)
                ? (Callbacks)it.Target : null;
        }

        // For a callback that cannot fail. The exception is thrown once native code has returned.
        internal static void Report(Callbacks owner, Exception error)
        {
            if (owner == null) return;
            Call waiting = owner.call ?? Call.Current;
            if (waiting != null) waiting.Fail(error);
            else Library.OnCallbackFailed(error);
        }

        // For a callback that returns a status.
        internal static Status Refuse(Callbacks owner, Exception error)
        {
            owner?.call?.Fail(error);
            Library.SetLastError(error.Message.Replace('\0', ' '));
            Status status = (error as KarstException)?.Status ?? Status.Io;
            return status == Status.Ok ? Status.Io : status;
        }

        // Keeps what one of the delegates has given to native code.
        internal void Retain(object[] used)
        {
            lock (slots) (retained ?? (retained = new List<object>())).AddRange(used);
        }
    }
}
