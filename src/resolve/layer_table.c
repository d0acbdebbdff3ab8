#include "resolve/layer_table.h"

#include "base/memory.h"
#include "base/text.h"

enum { WEB, JDBC, JNDI, JTA, JPA, JMS, MAIL, STDIO, IO, PROCESS, TASK };

const LayerRow layer_table[] = {
    [WEB] = {.name = "web", .brings = 1U << TASK},
    [JDBC] = {.name = "jdbc", .traits = TRAIT_DRIVER | TRAIT_WALL_TIME},
    [JNDI] = {.name = "jndi"},
    [JTA] = {.name = "jta"},
    [JPA] = {.name = "jpa", .traits = TRAIT_GENERATES_SQL},
    [JMS] = {.name = "jms", .brings = 1U << TASK},
    [MAIL] = {.name = "mail", .traits = TRAIT_DRIVER},
    [STDIO] = {.name = "stdio", .only_jdk_types = true},
    [IO] = {.name = "io", .traits = TRAIT_WALL_TIME, .only_jdk_types = true},
    [PROCESS] = {.name = "process"},
    [TASK] = {.name = "task", .is_implied = true},
};

const Layer layer_count = COUNT_OF(layer_table);
_Static_assert(COUNT_OF(layer_table) <= MOST_LAYERS, "a LayerSet has a bit for each layer");

#define STRING "Ljava/lang/String;"
#define EXCHANGE "(L*/servlet/*ServletRequest;L*/servlet/*ServletResponse;"
#define STREAMS "java/io/InputStream java/io/OutputStream java/io/Reader java/io/Writer"
#define QUERIES "ee/persistence/Query"
#define TRANSACTIONS                                                                                         \
    "ee/transaction/UserTransaction ee/transaction/TransactionManager ee/transaction/Transaction"

// clang-format off
/* Columns that several rows share. */
#define DELEGATED_BY(traits) .delegation = DELEGATION_BY_TRAITS, .outer_traits = (traits)
#define SERVES .handler = "web.serve", .delegation = DELEGATION_BY_NAME_AND_RECEIVER, .masks_paths = true
#define RUNS_TASK .label = "task", .handler = "task.run", .delegation = DELEGATION_NEVER
#define HANDS_OFF .exit_id = 0x8320, .traits = TRAIT_HAND_OFF, DELEGATED_BY(TRAIT_HAND_OFF)
#define UNLINKED .exit_id = 0x8320, .handler = "task.unlinked", DELEGATED_BY(TRAIT_HAND_OFF)
#define EXECUTES(more) .handler = "sql.execute", .traits = TRAIT_SQL | TRAIT_CLIENT | (more), DELEGATED_BY(TRAIT_SQL)
#define LOOKS_UP .handler = "naming.look-up", .masks_paths = true
#define TRANSFERS .traits = TRAIT_TRANSFER, DELEGATED_BY(TRAIT_TRANSFER)
#define STARTS .handler = "process.start", .fits_unknown_types = true

const LayerPoint layer_points[] = {
    {WEB, IN_BODY, "ee/servlet/Servlet", "service" EXCHANGE ")V do*" EXCHANGE ")V _jspService" EXCHANGE ")V", 0x8202, .level = 'A', .exit_id = 0x8302, .label = "servlet", SERVES},
    {WEB, IN_BODY, "ee/servlet/Filter", "doFilter" EXCHANGE "L*/servlet/FilterChain;)V", 0x8203, .level = 'B', .exit_id = 0x8303, .label = "filter", SERVES},
    {WEB, AT_CALL, "ee/servlet/RequestDispatcher", "forward(* include(*", 0x8206, .level = 'B', .exit_id = 0x8306},
    {WEB, IN_BODY, "ee/servlet/ServletContextListener", "context*(L*/servlet/ServletContextEvent;)V", 0x8210, .level = 'A', .exit_id = 0x8310, .handler = "receiver-class"},
    {WEB, IN_BODY, "ee/servlet/ServletRequestListener", "request*(L*/servlet/ServletRequestEvent;)V", 0x8211, .level = 'B', .exit_id = 0x8311, .handler = "receiver-class"},
    {WEB, IN_BODY, "ee/servlet/http/HttpSessionListener", "session*(L*/servlet/http/HttpSessionEvent;)V", 0x8212, .level = 'B', .exit_id = 0x8312, .handler = "receiver-class"},

    /* RunHandler.java records a run under a point of its own, because a wrapped task has no probe. */
    {TASK, IN_BODY, "java/lang/Runnable", "run()V", 0x8221, .level = 'A', RUNS_TASK},
    {TASK, IN_BODY, "java/util/concurrent/Callable", "call()*", 0x8221, .level = 'A', RUNS_TASK},
    {TASK, AT_CALL, "java/util/concurrent/Executor", "execute(L*", 0x8220, .level = 'A', .handler = "task.execute", HANDS_OFF},
    /* A wrapper would make every later run of a periodic task a part of the request. */
    {TASK, AT_CALL, "java/util/concurrent/Executor", "scheduleAt*(L* scheduleWith*(L*", 0x8220, .level = 'A', .handler = "task.link", HANDS_OFF},
    {TASK, AT_CALL, "java/util/concurrent/Executor", "submit(L* schedule*(L* invokeAll(Ljava/util/Collection;* invokeAny(L* invoke(L*", 0x8220, .level = 'A', .handler = "task.submit", HANDS_OFF},
    {TASK, AT_CALL, "java/util/Timer", "scheduleAt*(L*", 0x8220, .level = 'A', .handler = "task.link", HANDS_OFF},
    {TASK, AT_CALL, "java/util/concurrent/CompletionService java/util/Timer", "submit(L* schedule*(L*", 0x8220, .level = 'A', .handler = "task.submit", HANDS_OFF},
    {TASK, AT_CALL, "java/util/concurrent/CompletionStage", "supplyAsync(L* runAsync(L*", 0x8220, .level = 'A', .handler = "task.submit-static", HANDS_OFF},
    {TASK, AT_CALL, "java/util/concurrent/CompletionStage", "completeAsync(L* then*(L* handle*(L* whenComplete*(L* exceptionally*(L* applyToEither*(L* acceptEither*(L* runAfter*(L*", 0x8220, .level = 'A', .handler = "task.submit", HANDS_OFF},
    {TASK, AT_CALL, "ee/servlet/AsyncContext", "start(L*", 0x8220, .level = 'A', .handler = "task.execute", HANDS_OFF},
    {TASK, AT_CALL, "java/lang/Thread", "startVirtualThread(L*", 0x8220, .level = 'A', .handler = "task.execute-static", HANDS_OFF},
    {TASK, AT_CALL, "java/lang/Thread java/lang/Thread$Builder", "start(Ljava/lang/Runnable;)*", 0x8220, .level = 'A', .handler = "task.execute", HANDS_OFF},
    {TASK, AT_CALL, "java/util/concurrent/ForkJoinTask", "fork()*", 0x8220, .level = 'A', .handler = "task.fork", HANDS_OFF},
    /* A thread often outlives the request that happens to start it, and goes on to work for others. */
    {TASK, AT_CALL, "java/lang/Thread", "start()V", 0x8220, .level = 'A', UNLINKED},
    {TASK, AT_CALL, "java/util/Collection java/util/stream/BaseStream", "parallelStream()* parallel()*", 0x8220, .level = 'A', UNLINKED},

    {JDBC, AT_CALL, "javax/sql/DataSource java/sql/DriverManager", "getConnection()* getConnection(" STRING ")*", 0x8c00, .level = 'A'},
    {JDBC, AT_CALL, "javax/sql/DataSource java/sql/DriverManager", "getConnection(" STRING "L*", 0x8c02, .level = 'A'},
    {JDBC, AT_CALL, "java/sql/Connection", "close()V", 0x8c20, .level = 'A'},
    {JDBC, AT_CALL, "java/sql/Connection", "commit()V", 0x8c22, .level = 'A'},
    {JDBC, AT_CALL, "java/sql/Connection", "rollback(*", 0x8c24, .level = 'A'},
    {JDBC, AT_CALL, "java/sql/Connection", "prepareStatement(" STRING "*", 0x8c26, .level = 'A', .handler = "sql.prepare"},
    {JDBC, AT_CALL, "java/sql/Connection", "prepareCall(" STRING "*", 0x8c28, .level = 'A', .handler = "sql.prepare"},
    {JDBC, AT_CALL, "java/sql/CallableStatement", "execute()Z", 0x8d00, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/CallableStatement", "executeQuery()*", 0x8d02, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/CallableStatement", "execute*Update()*", 0x8d04, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/CallableStatement", "execute*Batch()*", 0x8d06, .level = 'A', EXECUTES(TRAIT_BATCH)},
    {JDBC, AT_CALL, "java/sql/PreparedStatement", "execute()Z", 0x8cc0, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/PreparedStatement", "executeQuery()*", 0x8cc2, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/PreparedStatement", "execute*Update()*", 0x8cc4, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/PreparedStatement", "execute*Batch()*", 0x8cc6, .level = 'A', EXECUTES(TRAIT_BATCH)},
    {JDBC, AT_CALL, "java/sql/Statement", "execute(" STRING "*", 0x8c80, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/Statement", "executeQuery(" STRING ")*", 0x8c82, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/Statement", "execute*Update(" STRING "*", 0x8c84, .level = 'A', EXECUTES(0)},
    {JDBC, AT_CALL, "java/sql/Statement", "execute*Batch()*", 0x8c86, .level = 'A', EXECUTES(TRAIT_BATCH)},
    {JDBC, AT_CALL, "java/sql/Statement", "addBatch(" STRING ")V clearBatch()V", 0, .level = 'A', .handler = "sql.add-to-batch"},
    {JDBC, AT_CALL, "java/sql/Statement", "close()V", 0, .level = 'A', .handler = "sql.close"},

    {JNDI, AT_CALL, "javax/naming/Context", "lookup(L* doLookup(L*", 0x8603, .level = 'A', LOOKS_UP},
    {JNDI, AT_CALL, "javax/naming/Context", "list(L*", 0x8605, .level = 'B', LOOKS_UP},
    {JNDI, AT_CALL, "javax/naming/Context", "listBindings(L*", 0x8607, .level = 'B', LOOKS_UP},

    {JTA, AT_CALL, "ee/transaction/TransactionManager", "begin()V", 0x8811, .level = 'A'},
    {JTA, AT_CALL, "ee/transaction/UserTransaction", "begin()V", 0x8813, .level = 'A'},
    {JTA, AT_CALL, TRANSACTIONS, "commit()V", 0x8815, .level = 'A'},
    {JTA, AT_CALL, TRANSACTIONS, "rollback()V", 0x8817, .level = 'A'},

    {JPA, AT_CALL, "ee/persistence/EntityManager", "find(L*", 0xa508, .level = 'A', .handler = "argument-class"},
    {JPA, AT_CALL, "ee/persistence/EntityManager", "getReference(L*", 0xa50a, .level = 'A', .handler = "argument-class"},
    {JPA, AT_CALL, "ee/persistence/EntityManager", "contains(Ljava/lang/Object;)Z", 0xa50c, .level = 'A', .handler = "argument-class"},
    {JPA, AT_CALL, "ee/persistence/EntityManager", "lock(Ljava/lang/Object;L*", 0xa50e, .level = 'A', .handler = "argument-class"},
    {JPA, AT_CALL, "ee/persistence/EntityManager", "merge(Ljava/lang/Object;)*", 0xa510, .level = 'A', .handler = "argument-class"},
    {JPA, AT_CALL, "ee/persistence/EntityManager", "persist(Ljava/lang/Object;)V", 0xa512, .level = 'A', .handler = "argument-class"},
    {JPA, AT_CALL, "ee/persistence/EntityManager", "refresh(Ljava/lang/Object;*", 0xa514, .level = 'A', .handler = "argument-class"},
    {JPA, AT_CALL, "ee/persistence/EntityManager", "remove(Ljava/lang/Object;)V", 0xa516, .level = 'A', .handler = "argument-class"},
    {JPA, AT_CALL, "ee/persistence/EntityManager", "flush()V", 0xa518, .level = 'A'},
    {JPA, AT_CALL, QUERIES, "getResultList()* getResultStream()* getSingleResult*()*", 0xa520, .level = 'A'},
    {JPA, AT_CALL, QUERIES, "executeUpdate()I", 0xa522, .level = 'A'},
    {JPA, AT_CALL, "ee/persistence/EntityTransaction", "commit()V", 0xa530, .level = 'A'},
    {JPA, AT_CALL, "ee/persistence/EntityTransaction", "rollback()V", 0xa532, .level = 'A'},

    {JMS, AT_CALL, "ee/jms/ConnectionFactory", "create*Connection(* createContext(*", 0xa600, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/Connection", "create*Session(*", 0xa60e, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/MessageProducer", "send(L*/jms/*;L*/jms/Message;I* publish(L*;L*/jms/Message;I*", 0xa662, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/MessageProducer", "send(L*/jms/*;L*/jms/Message;* publish(L*;L*/jms/Message;*", 0xa660, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/MessageProducer", "send(L*/jms/Message;I* publish(L*/jms/Message;I*", 0xa65e, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/MessageProducer", "send(L*/jms/Message;* publish(L*/jms/Message;*", 0xa65c, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/JMSProducer", "send(L*/jms/Destination;*", 0xa660, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/MessageConsumer ee/jms/JMSConsumer", "receive*NoWait(*", 0xa668, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/MessageConsumer ee/jms/JMSConsumer", "receive(J)* receiveBody(*J)*", 0xa61a, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, AT_CALL, "ee/jms/MessageConsumer ee/jms/JMSConsumer", "receive()* receiveBody(*", 0xa666, .level = 'A', .traits = TRAIT_DRIVER},
    {JMS, IN_BODY, "ee/jms/MessageListener", "onMessage(L*/jms/Message;)V", 0xa6aa, .level = 'A', .label = "onMessage", .handler = "receiver-class", .traits = TRAIT_ROOT | TRAIT_CONSUMER},

    {MAIL, AT_CALL, "ee/mail/Transport", "connect(*", 0xad00, .level = 'A'},
    {MAIL, AT_CALL, "ee/mail/Transport", "sendMessage(L*/mail/Message;*", 0xad02, .level = 'A'},
    {MAIL, AT_CALL, "ee/mail/Transport", "send(L*/mail/Message;*", 0xad0e, .level = 'A'},
    {MAIL, AT_CALL, "ee/mail/Store", "connect(*", 0xad80, .level = 'A'},
    {MAIL, AT_CALL, "ee/mail/Folder", "open(I)V", 0xad84, .level = 'A'},

    {STDIO, AT_CALL, "java/io/PrintStream", "print*(* format(* write*(* append(*", 0x9c00, .level = 'B', .handler = "io.print", .traits = TRAIT_PRINT, DELEGATED_BY(TRAIT_PRINT)},

    {IO, AT_CALL, "java/io/InputStream java/io/DataInput", "read*(* transferTo(*", 0x9c10, .level = 'A', .handler = "io.transfer", TRANSFERS},
    {IO, AT_CALL, "java/io/Reader java/nio/channels/ReadableByteChannel", "read(* readLine(* transferTo(* receive(*", 0x9c10, .level = 'A', .handler = "io.transfer", TRANSFERS},
    {IO, AT_CALL, "java/io/OutputStream java/io/Writer java/io/ObjectOutput", "write*(* print*(* format(* append(* newLine()V flush()V close()V", 0x9c12, .level = 'A', .handler = "io.transfer", TRANSFERS},
    {IO, AT_CALL, "java/io/DataOutput java/nio/channels/WritableByteChannel", "write*(* transferFrom(* force(Z)V send(*", 0x9c12, .level = 'A', .handler = "io.transfer", TRANSFERS},
    {IO, AT_CALL, "java/util/Scanner", "next*(* hasNext*(* findInLine(* findWithinHorizon(* skip(*", 0x9c10, .level = 'A', .handler = "io.transfer", TRANSFERS},
    /* These send the request and wait for the answer to begin. */
    {IO, AT_CALL, "java/net/URL java/net/URLConnection", "openStream()* getInputStream()* getContent(*", 0x9c10, .level = 'A', .handler = "io.open-url", TRANSFERS},
    {IO, AT_CALL, "java/net/URLConnection", "getResponse*()* getHeaderField*(* getContent*()* getLastModified()J getDate()J getExpiration()J", 0x9c10, .level = 'A', .handler = "io.transfer", TRANSFERS},
    {IO, AT_CALL, "java/net/http/HttpClient", "send(*", 0x9c10, .level = 'A', .handler = "io.transfer", TRANSFERS},
    {IO, AT_CALL, "java/net/DatagramSocket", "receive(*", 0x9c10, .level = 'A', .handler = "io.transfer", TRANSFERS},
    {IO, AT_CALL, "java/net/DatagramSocket", "send(*", 0x9c12, .level = 'A', .handler = "io.transfer", TRANSFERS},
    {IO, AT_CALL, "java/nio/file/Files", "readAll*(* readString(*", 0x9c10, .level = 'A', .handler = "io.transfer-file", TRANSFERS},
    {IO, AT_CALL, "java/nio/file/Files", "write(* writeString(* copy(*", 0x9c12, .level = 'A', .handler = "io.transfer-file", TRANSFERS},
    {IO, AT_CALL, "java/nio/file/Files", "newInputStream(* newOutputStream(* newBuffered*(*", 0, .level = 'A', .handler = "io.open-file"},
    {IO, AT_CALL, "java/io/PrintStream java/io/PrintWriter", "<init>(" STRING "* <init>(Ljava/io/File;*", 0, .level = 'A', .handler = "io.open-file"},
    {IO, AT_CALL, "java/util/Scanner", "<init>(Ljava/io/File;* <init>(Ljava/nio/file/Path;*", 0, .level = 'A', .handler = "io.open-file"},
    {IO, AT_CALL, "java/net/Socket", "get*Stream()*", 0, .level = 'A', .handler = "io.open-socket"},
    {IO, AT_CALL, "java/net/URLConnection", "get*Stream()*", 0, .level = 'A', .handler = "io.open-url"},
    {IO, AT_CALL, "java/util/Scanner", "<init>(Ljava/io/InputStream;* <init>(Ljava/lang/Readable;)V <init>(Ljava/nio/channels/*", 0, .level = 'A', .handler = "io.wrap"},
    {IO, AT_CALL, STREAMS, "<init>(Ljava/io/InputStream;* <init>(Ljava/io/OutputStream;* <init>(Ljava/io/Reader;* <init>(Ljava/io/Writer;*", 0, .level = 'A', .handler = "io.wrap"},
    {IO, AT_CALL, "java/nio/channels/Channels", "new*(L*", 0, .level = 'A', .handler = "io.wrap"},

    {PROCESS, IN_BODY, "java/lang/Object", "main([" STRING ")V main()V", 0, .level = 'A', STARTS},
    {PROCESS, IN_BODY, "ee/servlet/Servlet ee/servlet/Filter", "service" EXCHANGE ")V do*" EXCHANGE "*)V", 0, .level = 'A', STARTS},
    {PROCESS, IN_BODY, "ee/servlet/ServletContextListener", "contextInitialized(*", 0, .level = 'A', STARTS},
};
// clang-format on

const size_t layer_point_count = COUNT_OF(layer_points);

static Span without_spaces(Span name) {
    while (span_starts_with(name, " ")) {
        name = span_from(name, 1);
    }
    while (span_ends_with(name, " ")) {
        name.size--;
    }
    return name;
}

bool layer_set_parse(Span list, LayerSet *set, Span *unknown) {
    *set = 0;
    do {
        *unknown = span_take_until(&list, ',');
        Span name = without_spaces(*unknown);
        LayerSet named = text_is_ignoring_case(name, "all") ? layer_set_of_all() : 0;
        for (Layer layer = 0; layer < layer_count; layer++) {
            if (!layer_table[layer].is_implied && text_is_ignoring_case(name, layer_table[layer].name)) {
                named = 1U << layer | layer_table[layer].brings;
            }
        }
        if (!named) {
            return false;
        }
        *set |= named;
    } while (list.size);
    return true;
}

bool layer_set_masks_paths(LayerSet set) {
    for (size_t i = 0; i < layer_point_count; i++) {
        if (layer_points[i].masks_paths && layer_set_has(set, layer_points[i].layer)) {
            return true;
        }
    }
    return false;
}
