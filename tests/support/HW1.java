import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A right HW1. With -Dshare=true the orphan takes the instance's own array. */
public class HW1 {
    static double[][] read(String path) throws Exception {
        return Files.readAllLines(Path.of(path)).stream()
            .map(line -> Arrays.stream(line.split(",")).mapToDouble(Double::parseDouble).toArray())
            .toArray(double[][]::new);
    }

    static double distance(double[] a, double[] b) {
        double sum = 0;
        for (int i = 0; i < a.length; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
        return Math.sqrt(sum);
    }

    public static void main(String[] args) throws Exception {
        double[][] x = read(args[0]), c = read(args[1]);
        int[] label = new int[x.length];
        List<Double> history = new ArrayList<>();
        while (true) {
            int[] size = new int[c.length];
            int far = 0, orphan = 0;
            for (int i = 0; i < x.length; i++) {
                label[i] = 0;
                for (int j = 1; j < c.length; j++)
                    if (distance(x[i], c[j]) < distance(x[i], c[label[i]])) label[i] = j;
                size[label[i]]++;
                if (distance(x[i], c[label[i]]) > distance(x[far], c[label[far]])) far = i;
            }
            while (orphan < c.length && size[orphan] > 0) orphan++;
            if (orphan < c.length) {
                c[orphan] = Boolean.getBoolean("share") ? x[far] : x[far].clone();
                continue;
            }
            for (double[] centroid : c) Arrays.fill(centroid, 0);
            for (int i = 0; i < x.length; i++)
                for (int d = 0; d < x[i].length; d++) c[label[i]][d] += x[i][d];
            for (int j = 0; j < c.length; j++)
                for (int d = 0; d < c[j].length; d++) c[j][d] /= size[j];
            double now = 0;
            for (int i = 0; i < x.length; i++) now += Math.pow(distance(x[i], c[label[i]]), 2);
            history.add(now);
            if (history.size() < 2) continue;
            double before = history.get(history.size() - 2);
            if (Math.abs((now - before) / before) < Double.parseDouble(args[2])) break;
        }
        if (args[3].equals("1"))
            for (double[] centroid : c)
                System.out.println(Arrays.stream(centroid)
                    .mapToObj(v -> String.format("%.3f", v)).collect(Collectors.joining(",")));
        if (args[3].equals("2")) for (int j : label) System.out.println(j);
        if (args[3].equals("3")) for (double d : history) System.out.printf("%.3f%n", d);
    }
}
