#include "resolve/layer_table.h"

#include "base/memory.h"
#include "base/text.h"

const char *const layer_names[LAYER_COUNT] = {
    "web", "jdbc", "jndi", "jta", "jpa", "jms", "mail", "stdio", "io", "process", "task",
};

#define STRING "Ljava/lang/String;"
#define EXCHANGE "(L*/servlet/*ServletRequest;L*/servlet/*ServletResponse;"
#define STREAMS "java/io/InputStream java/io/OutputStream java/io/Reader java/io/Writer"
#define QUERIES "ee/persistence/Query"
#define TRANSACTIONS                                                                                         \
    "ee/transaction/UserTransaction ee/transaction/TransactionManager ee/transaction/Transaction"

// clang-format off
const LayerPoint layer_points[] = {
    {LAYER_WEB, IN_BODY, "ee/servlet/Servlet", "service" EXCHANGE ")V do*" EXCHANGE ")V _jspService" EXCHANGE ")V", 0x8202, 'A', ACTION_SERVE, "servlet"},
    {LAYER_WEB, IN_BODY, "ee/servlet/Filter", "doFilter" EXCHANGE "L*/servlet/FilterChain;)V", 0x8203, 'B', ACTION_SERVE, "filter"},
    {LAYER_WEB, AT_CALL, "ee/servlet/RequestDispatcher", "forward(* include(*", 0x8206, 'B', ACTION_TIME, NULL},
    {LAYER_WEB, IN_BODY, "ee/servlet/ServletContextListener", "context*(L*/servlet/ServletContextEvent;)V", 0x8210, 'A', ACTION_LISTEN, NULL},
    {LAYER_WEB, IN_BODY, "ee/servlet/ServletRequestListener", "request*(L*/servlet/ServletRequestEvent;)V", 0x8211, 'B', ACTION_LISTEN, NULL},
    {LAYER_WEB, IN_BODY, "ee/servlet/http/HttpSessionListener", "session*(L*/servlet/http/HttpSessionEvent;)V", 0x8212, 'B', ACTION_LISTEN, NULL},

    {LAYER_TASK, IN_BODY, "java/lang/Runnable", "run()V", 0x8221, 'A', ACTION_RUN, "task"},
    {LAYER_TASK, IN_BODY, "java/util/concurrent/Callable", "call()*", 0x8221, 'A', ACTION_RUN, "task"},
    {LAYER_TASK, AT_CALL, "java/util/concurrent/Executor", "execute(L* submit(L* schedule*(L* invokeAll(Ljava/util/Collection;* invokeAny(L* invoke(L*", 0x8220, 'A', ACTION_HAND_OFF, NULL},
    {LAYER_TASK, AT_CALL, "java/util/concurrent/CompletionService java/util/Timer", "submit(L* schedule*(L*", 0x8220, 'A', ACTION_HAND_OFF, NULL},
    {LAYER_TASK, AT_CALL, "java/util/concurrent/CompletionStage", "supplyAsync(L* runAsync(L* completeAsync(L* then*(L* handle*(L* whenComplete*(L* exceptionally*(L* applyToEither*(L* acceptEither*(L* runAfter*(L*", 0x8220, 'A', ACTION_HAND_OFF, NULL},
    {LAYER_TASK, AT_CALL, "ee/servlet/AsyncContext", "start(L*", 0x8220, 'A', ACTION_HAND_OFF, NULL},
    {LAYER_TASK, AT_CALL, "java/lang/Thread java/lang/Thread$Builder", "startVirtualThread(L* start(Ljava/lang/Runnable;)*", 0x8220, 'A', ACTION_HAND_OFF, NULL},
    {LAYER_TASK, AT_CALL, "java/util/concurrent/ForkJoinTask", "fork()*", 0x8220, 'A', ACTION_FORK, NULL},
    /* A thread often outlives the request that happens to start it, and goes on to work for others. */
    {LAYER_TASK, AT_CALL, "java/lang/Thread", "start()V", 0x8220, 'A', ACTION_UNLINKED, NULL},
    {LAYER_TASK, AT_CALL, "java/util/Collection java/util/stream/BaseStream", "parallelStream()* parallel()*", 0x8220, 'A', ACTION_UNLINKED, NULL},

    {LAYER_JDBC, AT_CALL, "javax/sql/DataSource java/sql/DriverManager", "getConnection()* getConnection(" STRING ")*", 0x8c00, 'A', ACTION_TIME, NULL},
    {LAYER_JDBC, AT_CALL, "javax/sql/DataSource java/sql/DriverManager", "getConnection(" STRING "L*", 0x8c02, 'A', ACTION_TIME, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Connection", "close()V", 0x8c20, 'A', ACTION_TIME, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Connection", "commit()V", 0x8c22, 'A', ACTION_TIME, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Connection", "rollback(*", 0x8c24, 'A', ACTION_TIME, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Connection", "prepareStatement(" STRING "*", 0x8c26, 'A', ACTION_PREPARE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Connection", "prepareCall(" STRING "*", 0x8c28, 'A', ACTION_PREPARE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/CallableStatement", "execute()Z", 0x8d00, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/CallableStatement", "executeQuery()*", 0x8d02, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/CallableStatement", "execute*Update()*", 0x8d04, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/CallableStatement", "execute*Batch()*", 0x8d06, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/PreparedStatement", "execute()Z", 0x8cc0, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/PreparedStatement", "executeQuery()*", 0x8cc2, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/PreparedStatement", "execute*Update()*", 0x8cc4, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/PreparedStatement", "execute*Batch()*", 0x8cc6, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Statement", "execute(" STRING "*", 0x8c80, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Statement", "executeQuery(" STRING ")*", 0x8c82, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Statement", "execute*Update(" STRING "*", 0x8c84, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Statement", "execute*Batch()*", 0x8c86, 'A', ACTION_EXECUTE, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Statement", "addBatch(" STRING ")V clearBatch()V", 0, 'A', ACTION_ADD_BATCH, NULL},
    {LAYER_JDBC, AT_CALL, "java/sql/Statement", "close()V", 0, 'A', ACTION_CLOSE, NULL},

    {LAYER_JNDI, AT_CALL, "javax/naming/Context", "lookup(L* doLookup(L*", 0x8603, 'A', ACTION_LOOK_UP, NULL},
    {LAYER_JNDI, AT_CALL, "javax/naming/Context", "list(L*", 0x8605, 'B', ACTION_LOOK_UP, NULL},
    {LAYER_JNDI, AT_CALL, "javax/naming/Context", "listBindings(L*", 0x8607, 'B', ACTION_LOOK_UP, NULL},

    {LAYER_JTA, AT_CALL, "ee/transaction/TransactionManager", "begin()V", 0x8811, 'A', ACTION_TIME, NULL},
    {LAYER_JTA, AT_CALL, "ee/transaction/UserTransaction", "begin()V", 0x8813, 'A', ACTION_TIME, NULL},
    {LAYER_JTA, AT_CALL, TRANSACTIONS, "commit()V", 0x8815, 'A', ACTION_TIME, NULL},
    {LAYER_JTA, AT_CALL, TRANSACTIONS, "rollback()V", 0x8817, 'A', ACTION_TIME, NULL},

    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "find(L*", 0xa508, 'A', ACTION_ENTITY, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "getReference(L*", 0xa50a, 'A', ACTION_ENTITY, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "contains(Ljava/lang/Object;)Z", 0xa50c, 'A', ACTION_ENTITY, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "lock(Ljava/lang/Object;L*", 0xa50e, 'A', ACTION_ENTITY, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "merge(Ljava/lang/Object;)*", 0xa510, 'A', ACTION_ENTITY, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "persist(Ljava/lang/Object;)V", 0xa512, 'A', ACTION_ENTITY, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "refresh(Ljava/lang/Object;*", 0xa514, 'A', ACTION_ENTITY, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "remove(Ljava/lang/Object;)V", 0xa516, 'A', ACTION_ENTITY, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityManager", "flush()V", 0xa518, 'A', ACTION_TIME, NULL},
    {LAYER_JPA, AT_CALL, QUERIES, "getResultList()* getResultStream()* getSingleResult*()*", 0xa520, 'A', ACTION_TIME, NULL},
    {LAYER_JPA, AT_CALL, QUERIES, "executeUpdate()I", 0xa522, 'A', ACTION_TIME, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityTransaction", "commit()V", 0xa530, 'A', ACTION_TIME, NULL},
    {LAYER_JPA, AT_CALL, "ee/persistence/EntityTransaction", "rollback()V", 0xa532, 'A', ACTION_TIME, NULL},

    {LAYER_JMS, AT_CALL, "ee/jms/ConnectionFactory", "create*Connection(* createContext(*", 0xa600, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/Connection", "create*Session(*", 0xa60e, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/MessageProducer", "send(L*/jms/*;L*/jms/Message;I* publish(L*;L*/jms/Message;I*", 0xa662, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/MessageProducer", "send(L*/jms/*;L*/jms/Message;* publish(L*;L*/jms/Message;*", 0xa660, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/MessageProducer", "send(L*/jms/Message;I* publish(L*/jms/Message;I*", 0xa65e, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/MessageProducer", "send(L*/jms/Message;* publish(L*/jms/Message;*", 0xa65c, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/JMSProducer", "send(L*/jms/Destination;*", 0xa660, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/MessageConsumer ee/jms/JMSConsumer", "receive*NoWait(*", 0xa668, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/MessageConsumer ee/jms/JMSConsumer", "receive(J)* receiveBody(*J)*", 0xa61a, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, AT_CALL, "ee/jms/MessageConsumer ee/jms/JMSConsumer", "receive()* receiveBody(*", 0xa666, 'A', ACTION_TIME, NULL},
    {LAYER_JMS, IN_BODY, "ee/jms/MessageListener", "onMessage(L*/jms/Message;)V", 0xa6aa, 'A', ACTION_CONSUME, "onMessage"},

    {LAYER_MAIL, AT_CALL, "ee/mail/Transport", "connect(*", 0xad00, 'A', ACTION_TIME, NULL},
    {LAYER_MAIL, AT_CALL, "ee/mail/Transport", "sendMessage(L*/mail/Message;*", 0xad02, 'A', ACTION_TIME, NULL},
    {LAYER_MAIL, AT_CALL, "ee/mail/Transport", "send(L*/mail/Message;*", 0xad0e, 'A', ACTION_TIME, NULL},
    {LAYER_MAIL, AT_CALL, "ee/mail/Store", "connect(*", 0xad80, 'A', ACTION_TIME, NULL},
    {LAYER_MAIL, AT_CALL, "ee/mail/Folder", "open(I)V", 0xad84, 'A', ACTION_TIME, NULL},

    {LAYER_STDIO, AT_CALL, "java/io/PrintStream", "print*(* format(* write*(* append(*", 0x9c00, 'B', ACTION_PRINT, NULL},

    {LAYER_IO, AT_CALL, "java/io/InputStream java/io/DataInput", "read*(* transferTo(*", 0x9c10, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/io/Reader java/nio/channels/ReadableByteChannel", "read(* readLine(* transferTo(* receive(*", 0x9c10, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/io/OutputStream java/io/Writer java/io/ObjectOutput", "write*(* print*(* format(* append(* newLine()V flush()V close()V", 0x9c12, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/io/DataOutput java/nio/channels/WritableByteChannel", "write*(* transferFrom(* force(Z)V send(*", 0x9c12, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/util/Scanner", "next*(* hasNext*(* findInLine(* findWithinHorizon(* skip(*", 0x9c10, 'A', ACTION_TRANSFER, NULL},
    /* These send the request and wait for the answer to begin. */
    {LAYER_IO, AT_CALL, "java/net/URL java/net/URLConnection", "openStream()* getInputStream()* getContent(*", 0x9c10, 'A', ACTION_OPEN_URL, NULL},
    {LAYER_IO, AT_CALL, "java/net/URLConnection", "getResponse*()* getHeaderField*(* getContent*()* getLastModified()J getDate()J getExpiration()J", 0x9c10, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/net/http/HttpClient", "send(*", 0x9c10, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/net/DatagramSocket", "receive(*", 0x9c10, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/net/DatagramSocket", "send(*", 0x9c12, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/nio/file/Files", "readAll*(* readString(*", 0x9c10, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/nio/file/Files", "write(* writeString(* copy(*", 0x9c12, 'A', ACTION_TRANSFER, NULL},
    {LAYER_IO, AT_CALL, "java/nio/file/Files", "newInputStream(* newOutputStream(* newBuffered*(*", 0, 'A', ACTION_OPEN_FILE, NULL},
    {LAYER_IO, AT_CALL, "java/io/PrintStream java/io/PrintWriter", "<init>(" STRING "* <init>(Ljava/io/File;*", 0, 'A', ACTION_OPEN_FILE, NULL},
    {LAYER_IO, AT_CALL, "java/util/Scanner", "<init>(Ljava/io/File;* <init>(Ljava/nio/file/Path;*", 0, 'A', ACTION_OPEN_FILE, NULL},
    {LAYER_IO, AT_CALL, "java/net/Socket", "get*Stream()*", 0, 'A', ACTION_OPEN_SOCKET, NULL},
    {LAYER_IO, AT_CALL, "java/net/URLConnection", "get*Stream()*", 0, 'A', ACTION_OPEN_URL, NULL},
    {LAYER_IO, AT_CALL, "java/util/Scanner", "<init>(Ljava/io/InputStream;* <init>(Ljava/lang/Readable;)V <init>(Ljava/nio/channels/*", 0, 'A', ACTION_WRAP, NULL},
    {LAYER_IO, AT_CALL, STREAMS, "<init>(Ljava/io/InputStream;* <init>(Ljava/io/OutputStream;* <init>(Ljava/io/Reader;* <init>(Ljava/io/Writer;*", 0, 'A', ACTION_WRAP, NULL},
    {LAYER_IO, AT_CALL, "java/nio/channels/Channels", "new*(L*", 0, 'A', ACTION_WRAP, NULL},

    {LAYER_PROCESS, IN_BODY, "java/lang/Object", "main([" STRING ")V main()V", 0, 'A', ACTION_START, NULL},
    {LAYER_PROCESS, IN_BODY, "ee/servlet/Servlet ee/servlet/Filter", "service" EXCHANGE ")V do*" EXCHANGE "*)V", 0, 'A', ACTION_START, NULL},
    {LAYER_PROCESS, IN_BODY, "ee/servlet/ServletContextListener", "contextInitialized(*", 0, 'A', ACTION_START, NULL},
};
// clang-format on

const size_t layer_point_count = COUNT_OF(layer_points);

uint16_t layer_exit_event_id(const LayerPoint *point) {
    return (uint16_t)(point->event_id + (point->event_id >> 8 == 0x82 ? 0x100 : 1));
}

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
        LayerSet named = text_is_ignoring_case(name, "all") ? (1U << LAYER_COUNT) - 1 : 0;
        for (Layer layer = 0; layer < LAYER_TASK; layer++) {
            named |= (LayerSet)text_is_ignoring_case(name, layer_names[layer]) << layer;
        }
        if (!named) {
            return false;
        }
        *set |= named;
    } while (list.size);
    *set |= (LayerSet)(layer_set_has(*set, LAYER_WEB) || layer_set_has(*set, LAYER_JMS)) << LAYER_TASK;
    return true;
}
