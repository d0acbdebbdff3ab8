package prfruntime.util;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;

/** The runtime's only output: one line on standard error. */
public final class Warning {
    private Warning() {}

    public static void print(String consequence, Throwable cause) {
        boolean explained = cause instanceof IOException || cause instanceof SecurityException;
        print(consequence.concat(": ").concat(String.valueOf(explained ? cause.getMessage() : cause)));
    }

    public static void print(String text) {
        StringBuilder line = new StringBuilder("prf: ");
        for (int i = 0; i < text.length(); i++) {
            line.append(Character.isISOControl(text.charAt(i)) ? '?' : text.charAt(i));
        }
        String whole = line.append(System.lineSeparator()).toString();
        try {
            // System.err may be the application's own code.
            new FileOutputStream(FileDescriptor.err).write(whole.getBytes());
        } catch (SecurityException denied) {
            System.err.print(whole);
        } catch (IOException closed) {
            // There is nowhere left to say it.
        }
    }
}
