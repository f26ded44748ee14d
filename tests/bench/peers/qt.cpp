// Qt's signals, with direct connections to functors.
#include "../workload.h"

#include <QObject>

class Door : public QObject
{
    Q_OBJECT
  Q_SIGNALS:
    void opened(int by);
};

static bool emit_to(int listeners)
{
    Door door;
    int total = 0;
    for (int i = 0; i < listeners; i++)
        QObject::connect(&door, &Door::opened, [&total](int by) { total += by; });

    bench_start();
    for (size_t i = 0; i < BATCH; i++)
        Q_EMIT door.opened(1);
    bench_stop();
    return total == listeners * BATCH;
}

BENCH(emit_1, Qt)
{
    return emit_to(1);
}

BENCH(emit_8, Qt)
{
    return emit_to(8);
}

BENCH(spawn, Qt)
{
    for (size_t i = 0; i < BATCH; i++) {
        QObject *object = new QObject;
        bool fresh = !object->parent();
        delete object;
        if (!fresh)
            return false;
    }
    return true;
}

#include "qt.moc"
