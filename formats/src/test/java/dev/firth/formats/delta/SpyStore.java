package dev.firth.formats.delta;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The local store, which records its calls and can fail from one of them on. */
final class SpyStore {
    final List<String> calls = Collections.synchronizedList(new ArrayList<>());
    final ObjectStore store;

    private int failing = Integer.MAX_VALUE;
    private boolean lands;
    private boolean staysDown;

    SpyStore() {
        ObjectStore local = Storage.local();
        store = (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    int number;
                    synchronized (calls) {
                        number = calls.size();
                        calls.add(method.getName().replace("open", "read") + " "
                                + (arguments == null ? "" : arguments[0]));
                    }
                    boolean fails = number == failing || (staysDown && number > failing);
                    try {
                        Object result = !fails || (lands && number == failing) ? method.invoke(local, arguments) : null;
                        if (!fails) {
                            return result;
                        } else if (result instanceof InputStream unread) {
                            unread.close();
                        }
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                    throw new FirthException(ErrorCode.STORAGE_FAILED, "The store is down", "Try again");
                });
    }

    /** @param landing whether the call takes effect before it fails */
    void failAfter(int more, boolean landing, boolean forGood) {
        failing = calls.size() + more;
        lands = landing;
        staysDown = forGood;
    }

    /** The distinct objects of the calls that match. */
    long objects(String verb, String ending) {
        return calls.stream()
                .filter(call -> call.matches(verb + " .*" + ending))
                .distinct()
                .count();
    }
}
