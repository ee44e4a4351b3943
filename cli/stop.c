#include "stop.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "core/files/atomic-file.h"

/* The report may be going into a pipe that nobody reads. */
enum { GRACE_SECONDS = 5 };

static GMutex lock;
static void (*handle)(void *data);
static void *handler_data;
static atomic_int received;

static void end_by_signal(void)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, received);
    wp_atomic_files_abandon();
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    (void)raise(received);
    _exit(128 + received); /* the first process of a container is immune to it */
}

static void *await_signal(void *signals)
{
    int number = 0;
    sigwait(signals, &number);
    received = number;
    g_mutex_lock(&lock);
    if (handle) {
        handle(handler_data);
        g_usleep((gulong)GRACE_SECONDS * G_USEC_PER_SEC);
    }
    end_by_signal();
    return NULL;
}

static void watch(sigset_t *signals, int number)
{
    struct sigaction inherited = {0};
    sigaction(number, NULL, &inherited);
    if (inherited.sa_handler == SIG_DFL) /* and not ignored, as under nohup */
        sigaddset(signals, number);
}

bool wp_stop_watch_signals(GError **error)
{
    /* All that come from outside. Schedulers warn with USR1, USR2 and XCPU. */
    static const int endings[] = {SIGHUP,  SIGINT,  SIGQUIT,   SIGTERM, SIGUSR1, SIGUSR2,
                                  SIGXCPU, SIGALRM, SIGVTALRM, SIGPROF, SIGIO,   SIGPWR};
    static sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++)
        watch(&signals, endings[i]);
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        watch(&signals, number);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);

    /* These become errors of the write that meets them. */
    (void)signal(SIGXFSZ, SIG_IGN);
    (void)signal(SIGPIPE, SIG_IGN);
    g_autoptr(GThread) thread = g_thread_try_new("signals", await_signal, &signals, error);
    return thread != NULL;
}

void wp_stop_set_handler(void (*handler)(void *data), void *data)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    handle = handler;
    handler_data = data;
}

void wp_stop_if_signalled(void)
{
    if (received) {
        (void)fflush(stdout);
        end_by_signal();
    }
}
