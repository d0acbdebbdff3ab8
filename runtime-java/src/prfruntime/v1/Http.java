package prfruntime.v1;

import java.lang.reflect.Method;

/**
 * The accessors of servlet requests and responses: the only methods of the application that a probe calls.
 */
final class Http extends ClassValue<Method[]> {
    static final int METHOD = 0;
    static final int URI = 1;
    static final int DISPATCHER_TYPE = 2;
    static final int IS_ASYNC = 3;
    static final int STATUS = 4;
    private static final int HEADER = 5;

    private static final String[] NAMES = {"getMethod",      "getRequestURI", "getDispatcherType",
                                           "isAsyncStarted", "getStatus",     "getHeader"};
    private static final Http ACCESSORS = new Http();

    /** Null if the object lacks that accessor, or it fails. */
    static Object get(Object object, int accessor) {
        return call(object, accessor, (Object[])null);
    }

    static String header(Object request, String name) {
        return (String)call(request, HEADER, name);
    }

    private static Object call(Object object, int accessor, Object... arguments) {
        try {
            Method method = object == null ? null : ACCESSORS.get(object.getClass())[accessor];
            return method == null ? null : method.invoke(object, arguments);
        } catch (ReflectiveOperationException | RuntimeException | LinkageError failed) {
            return null;
        }
    }

    @Override
    protected Method[] computeValue(Class<?> type) {
        Method[] methods = new Method[NAMES.length];
        Class<?> api = findApi(type);
        for (int i = 0; api != null && i < NAMES.length; i++) {
            try {
                methods[i] = i == HEADER ? api.getMethod(NAMES[i], String.class) : api.getMethod(NAMES[i]);
            } catch (NoSuchMethodException absent) {
                // It is the other interface's, or a later version's.
            }
        }
        return methods;
    }

    private static Class<?> findApi(Class<?> type) {
        if (type == null || type.getName().endsWith(".servlet.http.HttpServletRequest") ||
            type.getName().endsWith(".servlet.http.HttpServletResponse")) {
            return type;
        }
        for (Class<?> each : type.getInterfaces()) {
            Class<?> api = findApi(each);
            if (api != null) {
                return api;
            }
        }
        return findApi(type.getSuperclass());
    }
}
